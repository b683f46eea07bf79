#pragma once

#include <deque>
#include <map>
#include <set>

#include "record/capture/recorder.hpp"
#include "record/opencl/loader.hpp"

namespace twinkern::record::opencl {

struct WaitList {
  cl_uint count = 0;
  const cl_event* events = nullptr;
};

/// Queues knows the program's command queues, waits for their work, and gathers launches' times.
class Queues {
 public:
  explicit Queues(Recorder& recorder) : recorder_(recorder) {}

  void add(cl_command_queue handle);
  void retain(cl_command_queue handle);
  void before_release(cl_command_queue handle);
  /// Gives null for a queue that is not known.
  [[nodiscard]] cl_device_id device_of(cl_command_queue handle) const;
  /// Gives one of the context's queues, the last that was used if possible, or null.
  [[nodiscard]] cl_command_queue any_of(cl_context context) const;

  /// Remembers the user events among those for which a command waits.
  void before_command(const WaitList& list);
  /// Tells whether a command waits for a user event that the program has not set yet.
  bool waits_for_user_event();

  /// Takes over one reference to the launch's event.
  void time_launch(cl_command_queue handle, Id launch, cl_event event);
  /// Writes the times of the launches that have ended, and tells whether all have.
  bool collect_times();

  /// Does what DeviceAccess::wait says.
  std::string wait();
  /// Waits for a command of the recorder's own, and releases its event. Gives false if it failed,
  /// or may still be running.
  static bool finish(cl_command_queue handle, cl_event event);
  /// Every later `wait` fails, since the driver may be gone.
  void close() { is_closed_ = true; }

 private:
  using TimedLaunches = std::deque<std::pair<Id, cl_event>>;
  struct Queue {
    cl_context context = nullptr;
    cl_device_id device = nullptr;
    std::uint64_t references = 1;
    TimedLaunches launches{};
  };

  void add_marker(cl_command_queue handle);
  void drop_ended_markers();
  bool collect(TimedLaunches& launches);

  Recorder& recorder_;
  std::map<cl_command_queue, Queue> queues_;
  cl_command_queue latest_ = nullptr;
  TimedLaunches of_released_queues_;
  std::vector<cl_event> markers_;
  std::set<cl_event> user_events_;
  /// The last wait ran out of time. Another would too, until those markers are reached.
  bool is_stalled_ = false;
  bool is_closed_ = false;
};

}  // namespace twinkern::record::opencl
