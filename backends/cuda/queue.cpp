#include "backends/cuda/queue.hpp"

#include "backends/cuda/cuda.hpp"
#include "core/util/errors.hpp"

namespace twinkern::cuda {
namespace {

/// The queue whose context is current is remembered, to save each launch a call of the driver.
thread_local const Queue* current = nullptr;

}  // namespace

Queue::Queue(CUdevice device) : context_(nullptr, driver().destroy_context) {
  // A new context is pushed on the thread's stack. Unsetting first keeps the stack at one entry.
  driver().set_context(nullptr);
  current = nullptr;
  CUcontext context = nullptr;
  if (const CUresult result = driver().create_context(&context, 0, device);
      result != CUDA_SUCCESS) {
    throw Unsupported("CUDA could not open the device: " + describe(result));
  }
  context_.reset(context);
  check(driver().create_stream(&stream_, CU_STREAM_NON_BLOCKING), "create a stream");
}

// NOLINTNEXTLINE(bugprone-exception-escape): the driver has started
Queue::~Queue() {
  driver().destroy_stream(stream());
  current = nullptr;
}

// NOLINTNEXTLINE(bugprone-exception-escape): the driver has started
void Queue::make_current() const noexcept {
  if (current == this) return;
  driver().set_context(context_.get());  // A failure shows in the next call of the driver.
  current = this;
}

CUstream Queue::stream() const {
  make_current();
  return stream_;
}

void Queue::finish() const { check(driver().synchronize(stream()), "finish its work"); }

std::uint64_t Queue::free_bytes() const {
  make_current();
  std::size_t free = 0;
  std::size_t total = 0;
  check(driver().memory_info(&free, &total), "tell its free memory");
  return free;
}

void Queue::record_event() {
  if (!recording_) return;
  make_current();
  if (used_ == events_.size()) {
    CUevent event = nullptr;
    check(driver().create_event(&event, CU_EVENT_DEFAULT), "create an event");
    events_.emplace_back(event, driver().destroy_event);
  }
  check(driver().record_event(events_[used_++].get(), stream_), "record an event");
}

double Queue::time_s(const std::function<void()>& work) {
  used_ = 0;
  recording_ = true;
  try {
    work();
  } catch (...) {
    // A case that is skipped here leaves the queue to the next, which must record no events.
    recording_ = false;
    throw;
  }
  recording_ = false;
  finish();
  double total_ms = 0;
  for (std::size_t i = 0; i < used_; i += 2) {
    float ms = 0;
    check(driver().elapsed_ms(&ms, events_[i].get(), events_[i + 1].get()), "read an event");
    total_ms += ms;
  }
  return total_ms * 1e-3;
}

}  // namespace twinkern::cuda

std::shared_ptr<void> twinkern::keep_cuda_context() {
  CUcontext theirs = nullptr;
  cuda::check(cuda::driver().get_context(&theirs), "tell its current context");
  return {theirs, [](CUcontext context) {
            cuda::driver().set_context(context);
            cuda::current = nullptr;
          }};
}
