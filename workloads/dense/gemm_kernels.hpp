#pragma once

#include "core/device/algebra.hpp"

// The host's side of the tuned SGEMM, for the workload and the C interface.
namespace twinkern::gemm {

/// The most that a side can be, so that the kernels' int holds it with its padding.
inline constexpr std::int64_t longest_side = std::int64_t{1} << 30U;

struct Tiling {
  Dim3 block{16, 16, 1};
  std::uint64_t rows = 4;     ///< of C, for each thread
  std::uint64_t columns = 4;  ///< likewise
  std::uint64_t depth = 8;    ///< steps along k in one slab
  std::uint64_t stages = 3;   ///< slabs in shared memory

  [[nodiscard]] std::uint64_t tile_m() const { return block[0] * rows; }
  [[nodiscard]] std::uint64_t tile_n() const { return block[1] * columns; }
  auto operator<=>(const Tiling&) const = default;
};

/// Large tiles are the fastest, unless they are too few to keep a large card evenly busy.
Tiling usual_tiling(std::int64_t m, std::int64_t n);

/// Throws Unsupported where no device has the shared memory or the registers for it.
Program tuned_program(const Tiling& tiling, int architecture);

double a_panel_bytes(const Gemm& product, const Tiling& tiling);
double b_panel_bytes(const Gemm& product, const Tiling& tiling);

struct Operand {
  Buffer& matrix;
  Buffer& panels;  ///< scratch
  bool is_transposed = false;
};

std::unique_ptr<Kernel> bind_tuned(Module& module, const Tiling& tiling, const Gemm& product,
                                   const Operand& a, const Operand& b, Buffer& c);

/// Binds a product to buffers for A, B and C.
using Binder = std::function<std::unique_ptr<Kernel>(Buffer&, Buffer&, Buffer&)>;

/// The tuned kernels, with scratch of their own.
Binder tuned_binder(Module& module, const Tiling& tiling, const Gemm& product,
                    bool a_is_transposed = false, bool b_is_transposed = false);

/// A product of host arrays: allocates, copies in, multiplies, copies C back, and frees.
void thunk(Device& device, const Gemm& product, const float* a, const float* b, float* c,
           const Binder& bind);

}  // namespace twinkern::gemm
