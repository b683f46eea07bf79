#pragma once

#include <functional>

#include "backends/opencl/api.hpp"

namespace twinkern::opencl {

/// Profiling makes every launch dearer, so it has a queue of its own, used by `time_s` alone.
class Queue {
 public:
  Queue(const cl::Context& context, const cl::Device& device);

  [[nodiscard]] const cl::CommandQueue& get() const { return recording_ ? profiling_ : plain_; }
  void finish() const { check(get().finish(), "finish its work"); }
  /// Where a command should leave its event, if anywhere.
  cl::Event* next_event() { return recording_ ? &events_.emplace_back() : nullptr; }
  /// Before and after a library's call, which gives the event of its last kernel alone.
  void mark();

  double time_s(const std::function<void()>& work);

 private:
  cl::CommandQueue plain_;
  cl::CommandQueue profiling_;
  std::vector<cl::Event> events_;
  std::vector<cl::Event> marks_;
  bool recording_ = false;
};

}  // namespace twinkern::opencl
