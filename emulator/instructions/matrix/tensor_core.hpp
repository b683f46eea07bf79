#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "emulator/code/type.hpp"

namespace twinkern::emulator {

/// No matrix of `mma` or `wmma` has more real elements than this.
constexpr std::size_t max_real_elements = 512;
using RealMatrix = std::array<float, max_real_elements>;

/// A TensorCore adds products as an H100's does. Fasi, Higham, Mikaitis and Pranesh describe such
/// arithmetic in "Numerical behavior of NVIDIA tensor cores" (2021).
///
/// A block of exact products and the accumulator are added at once. No product is normalised, so
/// its exponent is the sum of its factors'. All terms are aligned to the greatest exponent, and cut
/// to 25 bits after the point. Their exact sum is cut to f32, or rounded to the nearest f16.
struct TensorCore {
  std::size_t m = 0;
  std::size_t n = 0;  ///< This is a multiple of 8.
  std::size_t k = 0;
  Type factor = Type::f16;
  Type sum = Type::f32;
  /// The blocks are added in turn. Each has a bit for every index along k that belongs to it, and
  /// has 16 at most.
  std::vector<std::uint32_t> blocks{};

  /// The matrices are stored by rows, and hold only values of the core's types.
  void add_product(const RealMatrix& a, const RealMatrix& b, RealMatrix& sums) const;
};

}  // namespace twinkern::emulator
