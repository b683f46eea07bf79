#pragma once

#include "core/device/algebra.hpp"

// Every library is opened when it is first needed. The few functions used are declared where they
// are called, so that building needs none of the libraries' headers.
namespace twinkern {

/// What a library needs of its device.
struct DeviceAccess {
  std::function<void*()>
      queue;                   ///< CUDA's stream, whose context it makes current, or OpenCL's queue
  std::function<void()> mark;  ///< before and after each call, for the events timer
  std::function<std::unique_ptr<Buffer>(std::size_t)> allocate;
  // These two decide which of NVIDIA's libraries can run.
  int architecture = 0;    ///< 90 for compute capability 9.0
  int driver_version = 0;  ///< 13000 for CUDA 13.0

  /// An operation that makes these calls.
  [[nodiscard]] std::unique_ptr<Kernel> in_turn(std::vector<std::function<void()>> calls) const;
};

/// cuBLAS, cuSPARSE and cuFFT.
std::unique_ptr<Algebra> open_nvidia_algebra(DeviceAccess access);
std::unique_ptr<Kernel> bind_cufft(const DeviceAccess& access, const Transform& transform,
                                   Buffer& in, Buffer& out);

std::unique_ptr<Algebra> open_clblast(DeviceAccess access);

DeviceInfo host_device();
/// It has no kernels. Its algebra is OpenMP loops, OpenBLAS and FFTW.
std::unique_ptr<Module> host_module();
std::unique_ptr<Kernel> bind_openblas(const Gemm& product, Buffer& a, Buffer& b, Buffer& c,
                                      int threads);
std::unique_ptr<Kernel> bind_fftw(const Transform& transform, Buffer& in, Buffer& out, int threads);

}  // namespace twinkern
