#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

#include "emulator/instructions/lanewise.hpp"

// These functions make the host's float and double behave as a card's do. None of them branches, so
// loops that call them can be vectorised.
namespace twinkern::emulator {

constexpr float least_normal_float = std::numeric_limits<float>::min();

/// A card's f32 arithmetic gives one NaN, whatever its sources are.
constexpr std::uint32_t card_nan_bits = 0x7fffffff;

inline float with_card_nan(float value) {
  return std::isnan(value) ? std::bit_cast<float>(card_nan_bits) : value;
}

inline float zero_if(bool is_zero, float value) {
  return std::bit_cast<float>(std::bit_cast<std::uint32_t>(value) & (is_zero ? 0x80000000U : ~0U));
}

/// A threshold of 0 flushes nothing, which lets one loop serve the forms with and without .ftz.
inline float flush_threshold(bool flushes) { return flushes ? least_normal_float : 0; }

inline float flushed(float value, float threshold = least_normal_float) {
  return zero_if(std::abs(value) < threshold, value);
}

/// A card flushes a result that would be subnormal if it were rounded to all 24 bits. Twice the
/// result still has these bits, where the result itself may have rounded up to a normal number.
inline float flushed_result(float result, float doubled, float threshold = least_normal_float) {
  return zero_if(std::abs(doubled) < 2 * threshold, result);
}

inline double quieted(double nan) {
  return std::bit_cast<double>(std::bit_cast<std::uint64_t>(nan) | std::uint64_t{1} << 51U);
}

/// A card's f64 arithmetic passes on a NaN among its sources, or else makes one of its own.
inline double first_nan() { return std::bit_cast<double>(0xfff8000000000000U); }
template <class... Others>
double first_nan(double first, Others... others) {
  const double later = first_nan(others...);
  return std::isnan(first) ? quieted(first) : later;
}

/// Prefers a number to a NaN, gives `b` for two NaNs, and takes -0 to be less than +0.
template <bool IsMaximum, class Real>
Real real_extreme(Real a, Real b) {
  const auto a_bits = std::bit_cast<Stored<Real>>(a);
  const auto b_bits = std::bit_cast<Stored<Real>>(b);
  const auto of_equals = std::bit_cast<Real>(IsMaximum ? a_bits & b_bits : a_bits | b_bits);
  const Real ordered = (IsMaximum ? a > b : a < b) ? a : b;
  const Real number = std::isnan(b) ? a : ordered;
  const Real of_unequals = std::isnan(a) ? b : number;
  return a == b ? of_equals : of_unequals;
}

/// Clamps to the range from +0 to 1, and gives +0 for a NaN.
template <class Real>
Real saturated(Real value) {
  const Real positive = value > 0 ? value : 0;
  return positive < 1 ? positive : 1;
}

}  // namespace twinkern::emulator
