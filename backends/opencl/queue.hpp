#pragma once

#include <functional>

#include "backends/opencl/api.hpp"

namespace twinkern::opencl {

/// Profiling slows every launch, so a Queue has a second, profiling queue for `time_s` alone.
class Queue {
 public:
  Queue(const cl::Context& context, const cl::Device& device);

  [[nodiscard]] const cl::CommandQueue& get() const { return recording_ ? profiling_ : plain_; }
  void finish() const { check(get().finish(), "finish its work"); }
  /// Returns where a command should leave its event, which is null unless `time_s` is running.
  cl::Event* next_event() { return recording_ ? &events_.emplace_back() : nullptr; }
  /// Records a marker while `time_s` runs. Call it before and after a library's call, since a
  /// library returns the event of its last kernel only.
  void record_event();

  double time_s(const std::function<void()>& work);

 private:
  cl::CommandQueue plain_;
  cl::CommandQueue profiling_;
  std::vector<cl::Event> events_;
  std::vector<cl::Event> marks_;
  bool recording_ = false;
};

}  // namespace twinkern::opencl
