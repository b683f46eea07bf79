#pragma once

#include <functional>
#include <vector>

#include "backends/cuda/driver.hpp"

namespace twinkern::cuda {

/// A context of its own with one stream. It is not the primary context: a device is opened
/// several times, and each must have its own place in memory.
class Queue {
 public:
  explicit Queue(CUdevice device);
  Queue(const Queue&) = delete;
  Queue& operator=(const Queue&) = delete;
  ~Queue();

  /// Makes the context current. It must precede any call of the driver that takes no stream.
  void enter() const noexcept;
  /// Enters the context, too.
  [[nodiscard]] CUstream stream() const;
  void finish() const;
  [[nodiscard]] std::uint64_t free_bytes() const;

  /// Called before and after each launch.
  void mark();
  double time_s(const std::function<void()>& work);

 private:
  Owned<CUcontext> context_;
  CUstream stream_ = nullptr;
  std::vector<Owned<CUevent>> events_;
  std::size_t used_ = 0;
  bool recording_ = false;
};

}  // namespace twinkern::cuda
