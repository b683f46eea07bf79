#pragma once

#include "core/device/algebra.hpp"

// The sgemm workload and the C interface share this host code of the tuned SGEMM.
namespace twinkern::gemm {

/// A side is limited so that it still fits the kernels' int after padding.
inline constexpr std::int64_t longest_side = std::int64_t{1} << 30U;

struct Tiling {
  Dim3 block{16, 16, 1};
  /// Each thread computes `rows` by `columns` elements of C.
  std::uint64_t rows = 4;
  std::uint64_t columns = 4;
  std::uint64_t depth = 8;   ///< A slab covers this many steps along k.
  std::uint64_t stages = 3;  ///< Shared memory holds this many slabs.

  [[nodiscard]] std::uint64_t tile_m() const { return block[0] * rows; }
  [[nodiscard]] std::uint64_t tile_n() const { return block[1] * columns; }
  auto operator<=>(const Tiling&) const = default;
};

/// Picks the default tiling. Large tiles are the fastest, unless there are too few of them to keep
/// a large card evenly busy.
Tiling usual_tiling(std::int64_t m, std::int64_t n);

/// Throws Unsupported if the tiling needs more shared memory or registers than any device gives.
Program tuned_program(const Tiling& tiling, int architecture);

double a_panel_bytes(const Gemm& product, const Tiling& tiling);
double b_panel_bytes(const Gemm& product, const Tiling& tiling);

struct Operand {
  Buffer& matrix;
  Buffer& panels;  ///< The kernels pack the matrix into this scratch buffer.
  bool is_transposed = false;
};

std::unique_ptr<Kernel> bind_tuned(Module& module, const Tiling& tiling, const Gemm& product,
                                   const Operand& a, const Operand& b, Buffer& c);

/// A Binder takes the buffers of A, B and C, and returns the kernel that multiplies them.
using Binder = std::function<std::unique_ptr<Kernel>(Buffer&, Buffer&, Buffer&)>;

/// Returns a Binder for the tuned kernels. Each kernel that it binds owns its scratch buffers.
Binder tuned_binder(Module& module, const Tiling& tiling, const Gemm& product,
                    bool a_is_transposed = false, bool b_is_transposed = false);

/// Multiplies host arrays. Each call allocates device buffers, copies in and out, and frees them.
void thunk(Device& device, const Gemm& product, const float* a, const float* b, float* c,
           const Binder& bind);

}  // namespace twinkern::gemm
