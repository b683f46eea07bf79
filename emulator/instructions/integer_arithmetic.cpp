#include "emulator/instructions/families.hpp"
#include "emulator/instructions/integer_types.hpp"

namespace twinkern::emulator {
namespace {

bool is_packed_integer(Type type) { return type == Type::u16x2 || type == Type::s16x2; }

/// Emits an op that combines the numbers in two values of 32 bits, or in each half of packed ones.
void emit_integer_elements(Instruction& in, Type type,
                           std::function<std::int64_t(std::int64_t, std::int64_t)> combine) {
  in.operands(type, {type, type});
  const unsigned bits = is_packed_integer(type) ? 16 : 32;
  emit_per_lane(
      in, [bits, has_sign = is_signed(type), combine = std::move(combine)](LaneValues& v) {
        for (unsigned shift = 0; shift < 32; shift += bits) {
          const std::int64_t element = combine(integer_value(v[1] >> shift, bits, has_sign),
                                               integer_value(v[2] >> shift, bits, has_sign));
          v[0] |= low_bits(element, bits) << shift;
        }
      });
}

/// A card subtracts by adding the complement, so its flag is clear after a subtraction that
/// borrows. That shows only where one chain mixes additions and subtractions.
void decode_with_carry(Instruction& in) {
  const bool subtracts = in.root().starts_with("sub");
  const std::string_view part = in.root().starts_with("mad") ? in.take_one({"lo", "hi"}) : "";
  const Type type = in.take_type({Type::u32, Type::s32, Type::u64, Type::s64});
  in.operands(type, {type, type});
  append_addend(in, type);
  if (in.root().ends_with('c')) {
    in.carry(Role::read);
  } else {
    in.constant(subtracts ? 1 : 0, Type::pred);
  }
  if (in.take("cc")) in.carry(Role::written);
  emit_per_lane(in, [=, multiplies = !part.empty(), is_high = part == "hi",
                     bits = bits_of(type)](LaneValues& v) {
    std::uint64_t a = v[1];
    std::uint64_t b = subtracts ? ~v[2] : v[2];
    if (multiplies) {
      a = is_high ? high_product(v[1], v[2], type) : v[1] * v[2];
      b = v[3];
    }
    const __uint128_t sum = __uint128_t{low_bits(a, bits)} + low_bits(b, bits) + v[4];
    v[0] = static_cast<std::uint64_t>(sum);
    v[5] = static_cast<std::uint64_t>(sum >> bits);
  });
}

void decode_integer_sum(Instruction& in) {
  if (in.has("cc")) return decode_with_carry(in);
  const bool adds = in.root() == "add";
  if (in.take("sat")) {
    return emit_integer_elements(in, in.take_type({Type::s32}), [adds](auto a, auto b) {
      return saturated_integer(adds ? a + b : a - b, 32, true);
    });
  }
  if (adds && is_packed_integer(in.last_type().value_or(Type::pred)))
    return emit_integer_elements(in, in.take_type({Type::u16x2, Type::s16x2}), std::plus());
  const Type type = take_integer_type(in);
  in.operands(type, {type, type});
  visit_stored_type(type, [&]<class T>(T /*zero*/) {
    if (adds) return emit_vectorised(in, [](T a, T b) { return a + b; });
    emit_vectorised(in, [](T a, T b) { return a - b; });
  });
}

void decode_integer_extreme(Instruction& in) {
  const bool is_min = in.root() == "min";
  const bool is_relu = in.take("relu");
  if (is_relu || is_packed_integer(in.last_type().value_or(Type::pred))) {
    const Type type =
        is_relu ? in.take_type({Type::s32, Type::s16x2}) : in.take_type({Type::u16x2, Type::s16x2});
    return emit_integer_elements(in, type, [=](std::int64_t a, std::int64_t b) {
      return std::max(is_min ? std::min(a, b) : std::max(a, b), is_relu ? 0 : INT64_MIN);
    });
  }
  const Type type = take_integer_type(in);
  in.operands(type, {type, type});
  visit_integer_type(type, [&]<class T>(T /*zero*/) {
    if (is_min) return emit_vectorised(in, [](T a, T b) { return a < b ? a : b; });
    emit_vectorised(in, [](T a, T b) { return a < b ? b : a; });
  });
}

template <class Word>
Word negated_where(Word mask, Word value) {
  return (value ^ mask) - mask;
}

template <class T>
Stored<T> integer_magnitude(T value) {
  return negated_where(sign_mask(value), static_cast<Stored<T>>(value));
}

void decode_integer_sign(Instruction& in) {
  const Type type = in.take_type({Type::s16, Type::s32, Type::s64});
  in.operands(type, {type});
  if (in.root() == "neg") {
    return visit_stored_type(
        type, [&]<class T>(T /*zero*/) { emit_vectorised(in, [](T a) { return T{0} - a; }); });
  }
  visit_unsigned_type(type, [&]<class T>(T /*zero*/) {
    emit_vectorised(in, [](std::make_signed_t<T> a) { return integer_magnitude(a); });
  });
}

/// Gives any number for a divisor of 0. Hosts have no vector instruction that divides integers, but
/// the quotient of two doubles has the exact integer part where both have 32 bits.
template <class Word>
Word quotient_of_magnitudes(Word a, Word b) {
  const Word divisor = b + (b == 0 ? 1 : 0);
  if constexpr (sizeof(Word) == 8) return a / divisor;
  return static_cast<Word>(static_cast<double>(a) / static_cast<double>(divisor));
}

/// The manual leaves a division by zero to the machine, and a card sets all the result's bits.
template <class T>
Stored<T> ones_if_zero(T divisor) {
  return divisor == 0 ? ~Stored<T>{0} : 0;
}

void decode_integer_division(Instruction& in) {
  const Type type = take_integer_type(in);
  in.operands(type, {type, type});
  visit_integer_type(type, [&]<class T>(T /*zero*/) {
    if (in.root() == "div") {
      return emit_vectorised(in, [](T a, T b) {
        const auto quotient = quotient_of_magnitudes(integer_magnitude(a), integer_magnitude(b));
        return negated_where(sign_mask(a) ^ sign_mask(b), quotient) | ones_if_zero(b);
      });
    }
    emit_vectorised(in, [](T a, T b) {
      const auto dividend = integer_magnitude(a);
      const auto divisor = integer_magnitude(b);
      const auto rest = dividend - quotient_of_magnitudes(dividend, divisor) * divisor;
      return negated_where(sign_mask(a), rest) | ones_if_zero(b);
    });
  });
}

void decode_sum_of_differences(Instruction& in) {
  const Type type = take_integer_type(in);
  in.operands(type, {type, type, type});
  emit_per_lane(in, [type](LaneValues& v) {
    v[0] =
        v[3] + (exact_integer(v[1], type) < exact_integer(v[2], type) ? v[2] - v[1] : v[1] - v[2]);
  });
}

}  // namespace

bool decode_integer_arithmetic(Instruction& in) {
  if (in.root() == "mad" && !in.has("cc")) return false;
  return has_integer_type(in) && decode_by_root(in, {{"add", decode_integer_sum},
                                                     {"sub", decode_integer_sum},
                                                     {"addc", decode_with_carry},
                                                     {"subc", decode_with_carry},
                                                     {"mad", decode_with_carry},
                                                     {"madc", decode_with_carry},
                                                     {"div", decode_integer_division},
                                                     {"rem", decode_integer_division},
                                                     {"min", decode_integer_extreme},
                                                     {"max", decode_integer_extreme},
                                                     {"abs", decode_integer_sign},
                                                     {"neg", decode_integer_sign},
                                                     {"sad", decode_sum_of_differences}});
}

}  // namespace twinkern::emulator
