#pragma once

#include <functional>
#include <vector>

#include "backends/cuda/driver.hpp"

namespace twinkern::cuda {

/// A Queue owns a CUDA context with one stream. It does not use the primary context, because a
/// device is opened several times, and each opening must have its own place in memory.
class Queue {
 public:
  explicit Queue(CUdevice device);
  Queue(const Queue&) = delete;
  Queue& operator=(const Queue&) = delete;
  ~Queue();

  /// Makes the context current. It must precede any call of the driver that takes no stream.
  void make_current() const noexcept;
  /// Makes the context current, and returns the stream.
  [[nodiscard]] CUstream stream() const;
  void finish() const;
  [[nodiscard]] std::uint64_t free_bytes() const;

  /// Records an event while `time_s` runs. Call it once before and once after each launch.
  void record_event();
  double time_s(const std::function<void()>& work);

 private:
  Owned<CUcontext> context_;
  CUstream stream_ = nullptr;
  std::vector<Owned<CUevent>> events_;
  std::size_t used_ = 0;
  bool recording_ = false;
};

}  // namespace twinkern::cuda
