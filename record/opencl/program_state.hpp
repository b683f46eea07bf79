#pragma once

#include "record/opencl/kernels.hpp"

namespace twinkern::record::opencl {

/// The ProgramState is all that the library knows of the program's OpenCL objects.
struct ProgramState : DeviceAccess {
  Recorder recorder{Api::opencl, *this};
  Queues queues{recorder};
  MemoryReader reader{queues};
  Memories memories{recorder};
  Programs programs{recorder};
  Kernels kernels{recorder, programs, memories};

  std::string wait() override { return queues.wait(); }
  bool read(Id allocation, std::uint64_t offset, std::span<char> to) override;
  /// The program starts work that the recording cannot describe.
  void note_unknown_work(const std::string& note);
};

/// A StateLock gives one thread at a time the state, which is made at the first call.
class StateLock {
 public:
  StateLock();
  ~StateLock();
  StateLock(const StateLock&) = delete;
  StateLock& operator=(const StateLock&) = delete;

  /// Gives null where nothing is to be recorded. Throws where the file cannot be written.
  [[nodiscard]] ProgramState* state() const;

 private:
  bool is_held_ = false;
};

/// Says on standard error that the recording has stopped. The program goes on without it.
void stop_recording(const std::exception& cause);

/// Calls `use` with the state, unless nothing is to be recorded. No exception reaches the program.
void with_state(const auto& use) {
  const StateLock lock;
  try {
    if (ProgramState* state = lock.state()) use(*state);
  } catch (const std::exception& error) {
    stop_recording(error);
  }
}

/// Calls `use` with the state where OpenCL has made the object, and gives the object.
template <class Handle>
Handle after_making(Handle handle, const auto& use) {
  if (handle != nullptr) with_state([&](ProgramState& state) { use(state, handle); });
  return handle;
}

/// Calls `use` with the state where OpenCL has accepted a call, and gives the call's status.
cl_int after_success(cl_int status, const auto& use) {
  if (status == CL_SUCCESS) with_state(use);
  return status;
}

/// Retains a buffer or an image for the program.
cl_int retain_memory(cl_mem handle);
/// Releases a buffer or an image for the program. A callback does not wait for the lock, and leaves
/// the release to the thread that holds it.
cl_int release_memory(cl_mem handle);

}  // namespace twinkern::record::opencl
