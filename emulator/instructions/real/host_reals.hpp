#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

// These functions make the host's float and double behave as a card's do. None of them branches, so
// loops that call them can be vectorised.
namespace twinkern::emulator {

constexpr float least_normal_float = std::numeric_limits<float>::min();

/// A card's f32 arithmetic gives one NaN, whatever its sources are.
inline float with_card_nan(float value) {
  return std::isnan(value) ? std::bit_cast<float>(0x7fffffffU) : value;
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

/// Clamps to the range from +0 to 1, and gives +0 for a NaN.
template <class Real>
Real saturated(Real value) {
  const Real positive = value > 0 ? value : 0;
  return positive < 1 ? positive : 1;
}

}  // namespace twinkern::emulator
