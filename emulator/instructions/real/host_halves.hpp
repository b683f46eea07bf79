#pragma once

#include "emulator/instructions/real/host_reals.hpp"

// These conversions of 16-bit reals can be vectorised, unlike those of real_formats.hpp. A half is
// the low 16 bits of a word, and a float is rounded to the nearest half, with ties to even.
namespace twinkern::emulator {

constexpr std::uint32_t half_nan_bits = 0x7fff;

inline std::uint32_t without_low_bits(std::uint32_t bits, unsigned count) {
  return (bits + (1U << (count - 1)) - 1 + ((bits >> count) & 1U)) >> count;
}

struct HostF16 {
  /// The exponents of a float and of an f16 have biases that differ by so much.
  static constexpr std::uint32_t bias = 112U << 23U;

  static float widened(std::uint32_t bits) {
    const std::uint32_t exponent = bits & 0x7c00U;
    const std::uint32_t normal =
        ((bits & 0x7fffU) << 13U) + (exponent == 0x7c00U ? 2 * bias : bias);
    const float subnormal = static_cast<float>(static_cast<std::int32_t>(bits & 0x3ffU)) * 0x1p-24F;
    const std::uint32_t magnitude =
        exponent == 0 ? std::bit_cast<std::uint32_t>(subnormal) : normal;
    return with_card_nan(std::bit_cast<float>(magnitude | (bits & 0x8000U) << 16U));
  }

  static std::uint32_t nearest(float value) {
    const float magnitude = std::abs(value) < 0x1p16F ? std::abs(value) : 0x1p16F;
    const std::uint32_t normal =
        without_low_bits(std::bit_cast<std::uint32_t>(magnitude) - bias, 13);
    // The last place of this sum is the least subnormal f16.
    const std::uint32_t subnormal = std::bit_cast<std::uint32_t>(magnitude + 0.5F) & 0x7ffU;
    const std::uint32_t sign = (std::bit_cast<std::uint32_t>(value) >> 16U) & 0x8000U;
    const std::uint32_t number = sign | (magnitude < 0x1p-14F ? subnormal : normal);
    return std::isnan(value) ? half_nan_bits : number;
  }
};

struct HostBf16 {
  static float widened(std::uint32_t bits) { return std::bit_cast<float>(bits << 16U); }

  static std::uint32_t nearest(float value) {
    const std::uint32_t number = without_low_bits(std::bit_cast<std::uint32_t>(value), 16);
    return std::isnan(value) ? half_nan_bits : number;
  }
};

}  // namespace twinkern::emulator
