#pragma once

#include "core/algebra.hpp"

namespace twinkern {

/// What NVIDIA's libraries need of a CUDA device.
struct CudaAccess {
  std::function<void*()> stream;  ///< also makes the context current
  std::function<void()> mark;     ///< before and after each call, for the events timer
  std::function<std::unique_ptr<Buffer>(std::size_t)> allocate;
};

/// cuBLAS and cuSPARSE, each opened when it is first needed.
std::unique_ptr<Algebra> open_nvidia_algebra(CudaAccess access);

DeviceInfo host_device();
/// It has no kernels, and OpenMP loops for its algebra.
std::unique_ptr<Module> openmp_module();

}  // namespace twinkern
