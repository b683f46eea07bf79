#pragma once

#include "core/device/algebra.hpp"

// Every library is opened when it is first needed. The few functions used are declared where they
// are called, so that building needs none of the libraries' headers.
namespace twinkern {

/// DeviceAccess is all that a library needs of its device.
struct DeviceAccess {
  /// `queue` returns OpenCL's queue, or CUDA's stream after making its context current.
  std::function<void*()> queue;
  /// `record_event` is called before and after each operation, for the events timer.
  std::function<void()> record_event;
  std::function<std::unique_ptr<Buffer>(std::size_t)> allocate;
  // The architecture and the driver's version decide which of NVIDIA's libraries can run.
  int architecture = 0;    ///< Compute capability 9.0 is 90.
  int driver_version = 0;  ///< CUDA 13.0 is 13000.

  /// Returns an operation that makes the calls in order. This DeviceAccess must outlive it.
  [[nodiscard]] std::unique_ptr<Kernel> in_sequence(std::vector<std::function<void()>> calls) const;
};

/// Returns an algebra that calls cuBLAS, cuSPARSE and cuFFT.
std::unique_ptr<Algebra> open_nvidia_algebra(DeviceAccess access);
std::unique_ptr<Kernel> bind_cufft(const DeviceAccess& access, const Transform& transform,
                                   Buffer& in, Buffer& out);

std::unique_ptr<Algebra> open_clblast(DeviceAccess access);

DeviceInfo host_device();
/// Returns a module without kernels, whose algebra is OpenMP loops, OpenBLAS and FFTW.
std::unique_ptr<Module> host_module();
std::unique_ptr<Kernel> bind_openblas(const Gemm& product, Buffer& a, Buffer& b, Buffer& c,
                                      int threads);
std::unique_ptr<Kernel> bind_fftw(const Transform& transform, Buffer& in, Buffer& out, int threads);

}  // namespace twinkern
