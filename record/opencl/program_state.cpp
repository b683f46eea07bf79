#include "record/opencl/program_state.hpp"

#include <pthread.h>

#include <cstdio>
#include <mutex>
#include <utility>

#include "record/opencl/callbacks.hpp"

namespace twinkern::record::opencl {
namespace {

// The program's own destructors may call OpenCL, so nothing here is ever destroyed.
std::mutex state_mutex;
ProgramState* the_state = nullptr;
std::atomic<bool> is_stopped = false;
thread_local bool holds_state = false;
/// A driver has called the program back from within a call that was being recorded.
bool has_missed_calls = false;

struct LeftRelease {
  cl_mem handle;
  LeftRelease* next;
};
std::atomic<LeftRelease*> left_releases = nullptr;

cl_int release_at_once(cl_mem handle) {
  with_state([&](ProgramState& state) { state.memories.before_release(handle); });
  return TK_NEXT(clReleaseMemObject)(handle);
}

void do_left_releases() {
  if (left_releases == nullptr) return;
  for (LeftRelease* left = left_releases.exchange(nullptr); left != nullptr;) {
    const std::unique_ptr<LeftRelease> owned(std::exchange(left, left->next));
    release_at_once(owned->handle);
  }
}

/// This runs before the driver's own clean-up, since it was registered after the driver had
/// started. But what the driver's compiler registered later is gone, so no kernel may be waited
/// for.
void store_outputs_at_exit() {
  if (holds_state) return;
  with_state([](ProgramState& state) {
    if (!state.queues.collect_times()) state.queues.close();
    state.recorder.store_outputs();
    state.queues.close();
    state.recorder.flush();
  });
}

}  // namespace

bool ProgramState::read(Id allocation, std::uint64_t offset, std::span<char> to) {
  const Storage* storage = memories.storage(allocation);
  return storage != nullptr && reader.read(*storage, offset, to);
}

void ProgramState::note_unknown_work(const std::string& note) {
  recorder.before_unknown_work();
  recorder.note(note);
}

StateLock::StateLock() {
  if (is_stopped) return;
  if (holds_state) {
    has_missed_calls = true;
    return;
  }
  if (Callbacks::is_inside) ++Callbacks::held_up;
  state_mutex.lock();
  if (Callbacks::is_inside) --Callbacks::held_up;
  holds_state = is_held_ = true;
}

StateLock::~StateLock() {
  if (!is_held_) return;
  holds_state = false;
  state_mutex.unlock();
  do_left_releases();
}

ProgramState* StateLock::state() const {
  if (!is_held_ || is_stopped) return nullptr;
  if (the_state == nullptr) {
    is_stopped = !Recorder::is_wanted();
    if (is_stopped) return nullptr;
    the_state = new ProgramState();
    std::atexit(store_outputs_at_exit);
    // A child has none of the driver's threads, and must not write into its parent's stream.
    pthread_atfork(nullptr, nullptr, [] { is_stopped = true; });
  }
  if (std::exchange(has_missed_calls, false))
    the_state->note_unknown_work("The program's callback made calls that could not be recorded.");
  return the_state;
}

void stop_recording(const std::exception& cause) {
  is_stopped = true;
  std::fprintf(stderr, "twinkern: the recording of OpenCL has stopped: %s\n", cause.what());
}

cl_int retain_memory(cl_mem handle) {
  const cl_int status = TK_NEXT(clRetainMemObject)(handle);
  const auto count = [&](ProgramState& state) { state.memories.retain(handle); };
  // Oclgrind calls this from within a launch, and the release that follows is always counted.
  if (!holds_state) return after_success(status, count);
  if (status == CL_SUCCESS && !is_stopped) count(*the_state);
  return status;
}

cl_int release_memory(cl_mem handle) {
  if (is_stopped || (!Callbacks::is_inside && !holds_state)) return release_at_once(handle);
  auto* left = new LeftRelease{handle, left_releases};
  while (!left_releases.compare_exchange_weak(left->next, left)) continue;
  if (!holds_state && state_mutex.try_lock()) {
    state_mutex.unlock();
    do_left_releases();
  }
  return CL_SUCCESS;
}

}  // namespace twinkern::record::opencl
