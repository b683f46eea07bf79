#pragma once

#include <numbers>

#include "emulator/instructions/real/host_reals.hpp"

// These functions give the same bits on every host, and can be vectorised, as the host's library
// cannot. Each sums a Taylor series in doubles, which is far more accurate than a float can show.
namespace twinkern::emulator {

inline double polynomial(double /*x*/, double constant) { return constant; }
template <class... Higher>
double polynomial(double x, double constant, Higher... higher) {
  return constant + x * polynomial(x, higher...);
}

/// Gives what rounds to zero or to infinity as a float for an extreme exponent, and for a NaN.
inline double two_to_the(double exponent) {
  constexpr double limit = 160;
  constexpr double shifter = 0x1.8p52;
  const double raised = exponent > -limit ? exponent : -limit;
  const double clamped = raised < limit ? raised : limit;
  // The sum has the nearest whole number in its lowest bits.
  const double shifted = clamped + shifter;
  const auto scale = std::bit_cast<double>((std::bit_cast<std::uint64_t>(shifted) + 1023) << 52U);
  return scale * polynomial((clamped - (shifted - shifter)) * std::numbers::ln2, 1.0, 1.0, 1.0 / 2,
                            1.0 / 6, 1.0 / 24, 1.0 / 120, 1.0 / 720, 1.0 / 5040, 1.0 / 40320);
}

inline float approximate_ex2(float a) {
  const auto power = static_cast<float>(two_to_the(a));
  return std::isnan(a) ? a : power;
}

inline float approximate_tanh(float a) {
  const double power = two_to_the(a * (2 * std::numbers::log2e));
  const auto tangent = static_cast<float>((power - 1) / (power + 1));
  return std::abs(a) > 0x1p-13F ? tangent : a;
}

inline float approximate_lg2(float a) {
  constexpr float infinity = std::numeric_limits<float>::infinity();
  constexpr auto root_of_half = std::bit_cast<std::uint32_t>(std::numbers::sqrt2_v<float> / 2);
  const bool is_subnormal = a < least_normal_float;
  const auto bits = std::bit_cast<std::uint32_t>(a * (is_subnormal ? 0x1p24F : 1.0F));
  const std::uint32_t exponent_field = (bits - root_of_half) & 0xff800000U;
  const int exponent = (static_cast<std::int32_t>(exponent_field) >> 23) - (is_subnormal ? 24 : 0);
  const double near_one = std::bit_cast<float>(bits - exponent_field);
  const double ratio = (near_one - 1) / (near_one + 1);
  const auto logarithm = static_cast<float>(
      exponent + 2 * std::numbers::log2e * ratio *
                     polynomial(ratio * ratio, 1.0, 1.0 / 3, 1.0 / 5, 1.0 / 7, 1.0 / 9, 1.0 / 11));
  const float of_positive = a < infinity ? logarithm : infinity;
  const float of_other = a == 0 ? -infinity : std::numeric_limits<float>::quiet_NaN();
  return a > 0 ? of_positive : of_other;
}

/// Gives the magnitude of an angle as its distance from the nearest whole turn. A card counts the
/// turns in a float, rounding towards zero, so its error grows with the angle, and so does this.
/// It then keeps 25 bits of the fraction, so the sine of a tiny angle is zero.
inline double part_of_turn(float angle) {
  constexpr double turns_per_radian = static_cast<float>(std::numbers::inv_pi / 2);
  const auto exact = std::bit_cast<std::uint64_t>(std::abs(angle) * turns_per_radian);
  const double turns = std::trunc(std::bit_cast<double>(exact >> 29U << 29U) * 0x1p25) * 0x1p-25;
  return turns - std::nearbyint(turns);
}

/// Takes at most a quarter of a turn either way.
inline float sine_of_turns(double turns) {
  const double angle = 2 * std::numbers::pi * turns;
  return static_cast<float>(angle * polynomial(angle * angle, 1.0, -1.0 / 6, 1.0 / 120, -1.0 / 5040,
                                               1.0 / 362880, -1.0 / 39916800, 1.0 / 6227020800));
}

inline float approximate_sin(float a) {
  const double turns = part_of_turn(a);
  const double mirrored = std::copysign(0.5, turns) - turns;
  return std::copysign(1.0F, a) * sine_of_turns(std::abs(turns) > 0.25 ? mirrored : turns);
}

inline float approximate_cos(float a) { return sine_of_turns(0.25 - std::abs(part_of_turn(a))); }

}  // namespace twinkern::emulator
