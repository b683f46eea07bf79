#include <algorithm>

#include "emulator/instructions/real/conversion.hpp"
#include "emulator/instructions/real/host_reals.hpp"

namespace twinkern::emulator {
namespace {

/// A ConvertedInteger holds a value of any integer type.
struct ConvertedInteger {
  bool is_negative;
  std::uint64_t magnitude;

  static ConvertedInteger read(Type type, std::uint64_t bits) {
    const std::int64_t value = sign_extended(bits, bits_of(type));
    if (!is_signed(type) || value >= 0) return {false, bits};
    return {true, 0 - static_cast<std::uint64_t>(value)};
  }

  [[nodiscard]] ConvertedInteger clamped_to(Type type) const {
    const std::uint64_t greatest = low_bits(UINT64_MAX, bits_of(type) - (is_signed(type) ? 1 : 0));
    const std::uint64_t least = is_signed(type) ? greatest + 1 : 0;
    return {is_negative, std::min(magnitude, is_negative ? least : greatest)};
  }

  [[nodiscard]] std::uint64_t bits() const { return is_negative ? 0 - magnitude : magnitude; }
};

/// A destination's register may be wider than its type.
std::uint64_t extended_result(Type type, std::uint64_t bits) {
  return is_signed(type) ? sign_extended(bits, bits_of(type)) : low_bits(bits, bits_of(type));
}

std::uint64_t integer_from_integer(const Conversion& conversion, std::uint64_t bits) {
  const ConvertedInteger value = ConvertedInteger::read(conversion.from.type, bits);
  const Type to = conversion.to.type;
  return extended_result(to, (conversion.to.saturates ? value.clamped_to(to) : value).bits());
}

std::uint64_t real_from_integer(const Conversion& conversion, std::uint64_t bits) {
  ConvertedInteger value = ConvertedInteger::read(conversion.from.type, bits);
  // A narrower type needs to know of the bits that a double lacks only whether any is set.
  if (conversion.to.type != Type::f64 && value.magnitude >> 53U != 0)
    value.magnitude = (value.magnitude | (low_bits(value.magnitude, 11) + 0x7ff)) & ~0x7ffULL;
  return conversion.to.write(value.is_negative
                                 ? static_cast<double>(static_cast<std::int64_t>(value.bits()))
                                 : std::abs(static_cast<double>(value.magnitude)));
}

double whole_number(double value, RoundingMode rounding) {
  if (rounding == RoundingMode::nearest) return std::nearbyint(value);
  if (rounding == RoundingMode::zero) return std::trunc(value);
  return rounding == RoundingMode::down ? std::floor(value) : std::ceil(value);
}

std::uint64_t integer_from_real(const Conversion& conversion, std::uint64_t bits) {
  const Type to = conversion.to.type;
  const double whole = whole_number(conversion.from.read(bits), conversion.to.rounding);
  if (std::isnan(whole)) {
    const bool gives_top_bit = conversion.from.type == Type::f64 || bits_of(to) == 64;
    return gives_top_bit ? extended_result(to, std::uint64_t{1} << (bits_of(to) - 1)) : 0;
  }
  const double magnitude = std::abs(whole);
  const ConvertedInteger value{
      whole < 0, magnitude < 0x1p64 ? static_cast<std::uint64_t>(magnitude) : UINT64_MAX};
  return value.clamped_to(to).bits();
}

/// Gives a NaN with the sign and the leading payload of the source.
std::uint64_t converted_nan(Type to, Type from, std::uint64_t bits) {
  const auto fraction_bits = [](Type type) {
    return std::countr_zero(rounded_bits(type, least_normal(type), RoundingMode::nearest));
  };
  const std::uint64_t payload = bits << (64 - fraction_bits(from)) | std::uint64_t{1} << 63U;
  const double infinity =
      std::copysign(std::numeric_limits<double>::infinity(), real_value(from, bits));
  return rounded_bits(to, infinity, RoundingMode::nearest) | payload >> (64 - fraction_bits(to));
}

std::uint64_t real_from_real(const Conversion& conversion, std::uint64_t bits) {
  const Type to = conversion.to.type;
  const Type from = conversion.from.type;
  const double value = conversion.from.read(bits);
  if (std::isnan(value) && !conversion.to.saturates) {
    const bool is_moved = !conversion.makes_whole && !conversion.to.flushes;
    if (is_moved && to == from && !is_half(to)) return bits;
    if (is_moved && to == Type::f32 && from == Type::bf16) return bits << 16U;
    if (to == Type::f64 || from == Type::f64)
      return converted_nan(to, from, conversion.from.flushes ? card_nan_bits : bits);
  }
  return conversion.to.write(conversion.makes_whole ? whole_number(value, conversion.to.rounding)
                                                    : value);
}

/// The upper element comes from the first of two sources, or from the upper element of one.
void emit_pair_conversion(Instruction& in, const Conversion& conversion) {
  const bool is_packed = element_count(conversion.from.type) == 2;
  emit_per_lane(in, [to = conversion.to, from = conversion.from, is_packed](LaneValues& values) {
    values[0] = to.write(from.read(values[1], is_packed ? 1 : 0), 1) |
                to.write(from.read(values[is_packed ? 1 : 2]));
  });
}

}  // namespace

void emit_conversion_per_lane(Instruction& in, const Conversion& conversion) {
  const bool gives_real = is_real(conversion.to.type);
  if (gives_real && element_count(conversion.to.type) == 2)
    return emit_pair_conversion(in, conversion);
  auto* convert = gives_real ? real_from_integer : integer_from_integer;
  if (is_real(conversion.from.type)) {
    convert = gives_real ? real_from_real : integer_from_real;
  } else if (conversion.to.type == Type::f64) {
    in.round_on_host(conversion.to.rounding);
  }
  emit_per_lane(in, [conversion, convert](LaneValues& values) {
    values[0] = convert(conversion, values[1]);
  });
}

}  // namespace twinkern::emulator
