#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace twinkern::emulator {

// clang-format off
enum class Type : std::uint8_t {
  pred,
  b8, b16, b32, b64, b128,
  u8, u16, u32, u64, u16x2,
  s8, s16, s32, s64, s16x2,
  f16, f16x2, bf16, bf16x2, tf32, f32, f64, e4m3x2, e5m2x2
};
// clang-format on

/// Takes a name without its dot, such as "f32".
std::optional<Type> type_named(std::string_view name);
/// Gives the width of a whole value, which is 32 for f16x2 and 1 for a predicate.
unsigned bits_of(Type type);
inline unsigned bytes_of(Type type) { return bits_of(type) / 8; }
/// Gives the untyped type of 8, 16, 32 or 64 bits.
Type untyped(unsigned bits);

constexpr bool is_signed(Type type) { return type >= Type::s8 && type <= Type::s16x2; }
constexpr bool is_real(Type type) { return type >= Type::f16; }

constexpr std::uint64_t low_bits(std::uint64_t value, unsigned bits) {
  return bits >= 64 ? value : value & ((std::uint64_t{1} << bits) - 1);
}

/// Takes the lowest 1 to 64 bits as a signed number.
constexpr std::int64_t sign_extended(std::uint64_t value, unsigned bits) {
  return static_cast<std::int64_t>(value << (64 - bits)) >> (64 - bits);
}

}  // namespace twinkern::emulator
