#pragma once

#include "workloads/dense/gemm_tiling.hpp"

// The sgemm workload and the C interface share this host code of the tuned SGEMM.
namespace twinkern::gemm {

/// A TunedProduct is one product as the tuned kernels compute it on `units` multiprocessors.
class TunedProduct {
 public:
  /// Throws Unsupported if the tiling needs more shared memory or registers than any device gives.
  TunedProduct(const Gemm& product, const Tiling& tiling, std::uint64_t units,
               bool a_is_transposed = false, bool b_is_transposed = false);

  [[nodiscard]] Program program(int architecture) const;
  /// The pieces of cut tiles leave their sums in a scratch buffer of this size.
  [[nodiscard]] std::size_t scratch_bytes() const;
  std::unique_ptr<Kernel> bind(Module& module, Buffer& a, Buffer& b, Buffer& c,
                               Buffer& scratch) const;

 private:
  Gemm product_;
  Tiling tiling_;
  Division division_;
  Layout a_layout_;
  Layout b_layout_;
};

/// A Binder takes the buffers of A, B and C, and returns the kernel that multiplies them.
using Binder = std::function<std::unique_ptr<Kernel>(Buffer&, Buffer&, Buffer&)>;

/// Returns a Binder for the tuned kernels. Each kernel that it binds owns its scratch buffer.
Binder tuned_binder(Module& module, const TunedProduct& product);

/// Multiplies host arrays. Each call allocates device buffers, copies in and out, and frees them.
void thunk(Device& device, const Gemm& product, const float* a, const float* b, float* c,
           const Binder& bind);

}  // namespace twinkern::gemm
