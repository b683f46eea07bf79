#pragma once

#include <atomic>

namespace twinkern::record::opencl {

/// A driver may do no further work until an event's callback has returned. So the recorder must not
/// wait for the device inside a callback, nor for long while a callback waits for the recorder, or
/// for a lock of the program's.
struct Callbacks {
  static inline thread_local bool is_inside = false;
  static inline std::atomic<bool> are_used = false;
  static inline std::atomic<int> running = 0;
  static inline std::atomic<int> held_up = 0;  ///< So many callbacks are waiting for the recorder.
};

}  // namespace twinkern::record::opencl
