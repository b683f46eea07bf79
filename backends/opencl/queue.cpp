#include "backends/opencl/queue.hpp"

namespace twinkern::opencl {
namespace {

cl_ulong elapsed_ns(const cl::Event& first, cl_profiling_info from, const cl::Event& last) {
  cl_ulong start = 0;
  cl_ulong end = 0;
  check(first.getProfilingInfo(from, &start), "read an event");
  check(last.getProfilingInfo(CL_PROFILING_COMMAND_END, &end), "read an event");
  return end - std::min(start, end);
}

}  // namespace

Queue::Queue(const cl::Context& context, const cl::Device& device) {
  cl_int status = CL_SUCCESS;
  plain_ = cl::CommandQueue(context, device, 0, &status);
  check(status, "create a queue");
  profiling_ = cl::CommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, &status);
  check(status, "create a queue");
}

void Queue::record_event() {
  if (recording_)
    check(profiling_.enqueueMarkerWithWaitList(nullptr, &marks_.emplace_back()), "record an event");
}

double Queue::time_s(const std::function<void()>& work) {
  finish();
  events_.clear();
  marks_.clear();
  recording_ = true;
  try {
    work();
  } catch (...) {
    // A case that is skipped here leaves the queue to the next, which must record no events.
    recording_ = false;
    throw;
  }
  finish();
  recording_ = false;
  cl_ulong total_ns = 0;
  for (const cl::Event& event : events_)
    total_ns += elapsed_ns(event, CL_PROFILING_COMMAND_START, event);
  for (std::size_t i = 0; i + 1 < marks_.size(); i += 2)
    total_ns += elapsed_ns(marks_[i], CL_PROFILING_COMMAND_END, marks_[i + 1]);
  return static_cast<double>(total_ns) * 1e-9;
}

}  // namespace twinkern::opencl
