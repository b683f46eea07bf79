#include "emulator/instructions/real_formats.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace twinkern::emulator {
namespace {

struct RealFormat {
  int exponent_bits;
  int fraction_bits;
  int unused_bits = 0;  ///< These lie below the fraction.
  bool has_infinity = true;

  [[nodiscard]] constexpr int least_exponent() const { return 2 - (1 << (exponent_bits - 1)); }
  [[nodiscard]] constexpr std::uint64_t sign() const {
    return std::uint64_t{1} << (exponent_bits + fraction_bits);
  }
  [[nodiscard]] constexpr std::uint64_t least_normal() const {
    return std::uint64_t{1} << fraction_bits;
  }
  [[nodiscard]] constexpr std::uint64_t nan() const { return sign() - 1; }
  [[nodiscard]] constexpr std::uint64_t largest() const {
    return has_infinity ? nan() - least_normal() : nan() - 1;
  }
};

constexpr RealFormat real_format_of(Type type) {
  switch (type) {
    case Type::f16:
    case Type::f16x2:
      return {5, 10};
    case Type::bf16:
    case Type::bf16x2:
      return {8, 7};
    case Type::tf32:
      return {8, 10, 13};
    case Type::e4m3x2:
      return {4, 3, 0, false};
    case Type::e5m2x2:
      return {5, 2};
    case Type::f64:
      return {11, 52};
    default:
      return {8, 23};
  }
}

constexpr RealFormat double_format = real_format_of(Type::f64);

double normal_power_of_two(int exponent) {
  const auto field = static_cast<std::uint64_t>(exponent + 1 - double_format.least_exponent());
  return std::bit_cast<double>(field << double_format.fraction_bits);
}

/// Takes a finite double without its sign. The result may lie beyond the format's largest number.
std::uint64_t rounded_magnitude(const RealFormat& format, std::uint64_t magnitude,
                                RoundingMode mode) {
  const auto field = static_cast<int>(magnitude >> double_format.fraction_bits);
  const int exponent = std::max(field - 1, 0) + double_format.least_exponent();
  const std::uint64_t significand = low_bits(magnitude, double_format.fraction_bits) |
                                    (field == 0 ? 0 : double_format.least_normal());
  const int kept_exponent = std::max(exponent, format.least_exponent());
  const int dropped =
      std::min(double_format.fraction_bits - format.fraction_bits + kept_exponent - exponent, 63);
  const std::uint64_t kept = significand >> dropped;
  const std::uint64_t rest = low_bits(significand, dropped);
  const std::uint64_t half = std::uint64_t{1} << (dropped - 1);
  const bool goes_up = mode == RoundingMode::nearest ? rest + (kept & 1U) > half
                                                     : mode == RoundingMode::up && rest != 0;
  // The leading one of the significand carries into the exponent's field.
  const auto steps = static_cast<std::uint64_t>(kept_exponent - format.least_exponent());
  return (steps << format.fraction_bits) + kept + (goes_up ? 1 : 0);
}

/// Gives the way in which a magnitude rounds, which is never down.
RoundingMode rounding_of_magnitude(RoundingMode mode, bool is_negative) {
  if (mode == RoundingMode::nearest) return mode;
  const RoundingMode outwards = is_negative ? RoundingMode::down : RoundingMode::up;
  return mode == outwards ? RoundingMode::up : RoundingMode::zero;
}

}  // namespace

unsigned element_bits(Type type) {
  const RealFormat format = real_format_of(type);
  return 1 + format.exponent_bits + format.fraction_bits + format.unused_bits;
}

double real_value(Type scalar, std::uint64_t bits) {
  if (scalar == Type::f64) return std::bit_cast<double>(bits);
  const RealFormat format = real_format_of(scalar);
  bits >>= format.unused_bits;
  const std::uint64_t magnitude = bits & format.nan();
  double value = std::numeric_limits<double>::quiet_NaN();
  if (magnitude <= format.largest()) {
    const int steps = std::max(static_cast<int>(magnitude >> format.fraction_bits) - 1, 0);
    const std::uint64_t significand =
        magnitude - (static_cast<std::uint64_t>(steps) << format.fraction_bits);
    value = static_cast<double>(static_cast<std::uint32_t>(significand)) *
            normal_power_of_two(steps + format.least_exponent() - format.fraction_bits);
  } else if (format.has_infinity && magnitude == format.largest() + 1) {
    value = std::numeric_limits<double>::infinity();
  }
  return (bits & format.sign()) != 0 ? -value : value;
}

std::uint64_t rounded_bits(Type scalar, double value, RoundingMode mode) {
  const auto bits = std::bit_cast<std::uint64_t>(value);
  if (scalar == Type::f64) return bits;
  const RealFormat format = real_format_of(scalar);
  if (std::isnan(value)) return format.nan() << format.unused_bits;
  const bool is_negative = std::signbit(value);
  const RoundingMode way = rounding_of_magnitude(mode, is_negative);
  const bool may_be_infinite =
      format.has_infinity && (way != RoundingMode::zero || std::isinf(value));
  const std::uint64_t magnitude =
      std::min(rounded_magnitude(format, bits & double_format.nan(), way),
               format.largest() + (may_be_infinite ? 1 : 0));
  return (magnitude | (is_negative ? format.sign() : 0)) << format.unused_bits;
}

double least_normal(Type scalar) {
  return normal_power_of_two(real_format_of(scalar).least_exponent());
}

double largest_finite(Type scalar) {
  const RealFormat format = real_format_of(scalar);
  return real_value(scalar, format.largest() << format.unused_bits);
}

std::uint64_t flushed_bits(Type scalar, std::uint64_t bits) {
  const RealFormat format = real_format_of(scalar);
  const bool is_subnormal = ((bits >> format.unused_bits) & format.nan()) < format.least_normal();
  return is_subnormal ? bits & (format.sign() << format.unused_bits) : bits;
}

std::uint64_t add_narrow(Type scalar, std::uint64_t a, std::uint64_t b) {
  // A double has more than twice the digits, so rounding the sum twice does no harm.
  return rounded_bits(scalar, real_value(scalar, a) + real_value(scalar, b), RoundingMode::nearest);
}

}  // namespace twinkern::emulator
