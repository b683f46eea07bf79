#pragma once

#include <algorithm>

#include "emulator/instructions/lanewise.hpp"

// The families of integer and bit instructions share these functions.
namespace twinkern::emulator {

using RootDecoder = std::pair<std::string_view, void (*)(Instruction&)>;

/// Runs the decoder that is listed for the instruction's root, and says whether there is one.
inline bool decode_by_root(Instruction& in, std::initializer_list<RootDecoder> decoders) {
  const auto* found = std::ranges::find(decoders, in.root(), &RootDecoder::first);
  if (found != decoders.end()) found->second(in);
  return found != decoders.end();
}

/// Tells the forms of an instruction for integers from those for reals, by its last type.
inline bool has_integer_type(const Instruction& in) {
  const std::optional<Type> type = in.last_type();
  return type && !is_real(*type);
}

inline Type take_integer_type(Instruction& in) {
  return in.take_type({Type::u16, Type::u32, Type::u64, Type::s16, Type::s32, Type::s64});
}

/// Gives the bits of an amount that count, which are all of them unless it wraps.
inline std::uint32_t take_wrapping_mask(Instruction& in) {
  return in.take_one({"clamp", "wrap"}) == "wrap" ? 31 : UINT32_MAX;
}

/// A IntegerRelation says for which outcomes of a comparison it is true.
struct IntegerRelation {
  bool if_less;
  bool if_equal;
  bool if_greater;

  [[nodiscard]] bool holds(__int128_t a, __int128_t b) const {
    if (a == b) return if_equal;
    return a < b ? if_less : if_greater;
  }
};

/// Takes a comparison's operator. Untyped values have no order, and only unsigned ones have `.lo`.
inline IntegerRelation take_integer_relation(Instruction& in, Type type) {
  if (in.take("eq")) return {false, true, false};
  if (in.take("ne")) return {true, false, true};
  if (type <= Type::b128) in.refuse();
  const std::string_view name = is_signed(type)
                                    ? in.take_one({"lt", "le", "gt", "ge"})
                                    : in.take_one({"lt", "le", "gt", "ge", "lo", "ls", "hi", "hs"});
  return {name[0] == 'l', name[1] == 'e' || name[1] == 's', name[0] != 'l'};
}

/// Gives the number that the lowest bits stand for. That of a u64 may seem to be negative.
constexpr std::int64_t integer_value(std::uint64_t value, unsigned bits, bool has_sign) {
  return has_sign ? sign_extended(value, bits) : static_cast<std::int64_t>(low_bits(value, bits));
}

/// Gives the number that a value of the type stands for, in a type that holds all of them.
inline __int128_t exact_integer(std::uint64_t value, Type type) {
  return is_signed(type) ? __int128_t{sign_extended(value, bits_of(type))} : __int128_t{value};
}

/// Gives the nearest number that has so many bits, which are at most 32.
constexpr std::int64_t saturated_integer(std::int64_t value, unsigned bits, bool has_sign) {
  const std::int64_t lowest = has_sign ? -(std::int64_t{1} << (bits - 1)) : 0;
  return std::clamp(value, lowest, lowest + (std::int64_t{1} << bits) - 1);
}

/// Gives a word of ones for a negative number, and 0 for any other.
template <class T>
Stored<T> sign_mask(T value) {
  if constexpr (std::is_signed_v<T>) return value < 0 ? ~Stored<T>{0} : 0;
  return 0;
}

/// Gives the upper half of the product of two values of the type.
inline std::uint64_t high_product(std::uint64_t a, std::uint64_t b, Type type) {
  const auto product = static_cast<__uint128_t>(exact_integer(a, type)) *
                       static_cast<__uint128_t>(exact_integer(b, type));
  return static_cast<std::uint64_t>(product >> bits_of(type));
}

/// Appends the addend of `mad` and its kin, or 0 where the instruction has none.
inline void append_addend(Instruction& in, Type type) {
  if (in.root().starts_with("mad")) {
    in.source(3, type);
  } else {
    in.constant(0, type);
  }
}

/// Calls `visit` with a zero of the unsigned type in which the type's lanes are stored. That suits
/// any operation whose low bits depend on no higher ones.
template <class Visit>
void visit_stored_type(Type type, const Visit& visit) {
  if (bits_of(type) == 64) return visit(std::uint64_t{});
  visit(std::uint32_t{});
}

/// Calls `visit` with a zero of the unsigned type that is as wide as a type of 16, 32 or 64 bits.
template <class Visit>
void visit_unsigned_type(Type type, const Visit& visit) {
  if (bits_of(type) == 16) return visit(std::uint16_t{});
  visit_stored_type(type, visit);
}

/// Is like `visit_unsigned_type`, but a signed type stays signed.
template <class Visit>
void visit_integer_type(Type type, const Visit& visit) {
  visit_unsigned_type(type, [&]<class Unsigned>(Unsigned zero) {
    if (is_signed(type)) return visit(std::make_signed_t<Unsigned>{});
    visit(zero);
  });
}

}  // namespace twinkern::emulator
