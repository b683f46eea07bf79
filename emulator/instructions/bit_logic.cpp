#include "emulator/instructions/families.hpp"
#include "emulator/instructions/integer_types.hpp"

namespace twinkern::emulator {
namespace {

template <class Combine>
void decode_bitwise(Instruction& in) {
  const Type type = in.take_type({Type::pred, Type::b16, Type::b32, Type::b64});
  in.operands(type, {type});
  if (in.root() == "not") {
    in.constant(low_bits(UINT64_MAX, bits_of(type)), type);
  } else {
    in.source(2, type);
  }
  if (type == Type::pred) {
    return in.emit([](const Op& op, const Warp& warp, Mask lanes) {
      warp.set_predicate(op[0], Combine()(warp.predicate(op[1]), warp.predicate(op[2])), lanes);
    });
  }
  visit_stored_type(type, [&]<class T>(T /*zero*/) {
    emit_vectorised(in, [](T a, T b) { return Combine()(a, b); });
  });
}

void decode_logical_not(Instruction& in) {
  const Type type = in.take_type({Type::b16, Type::b32, Type::b64});
  in.operands(type, {type});
  emit_per_lane(in, [](LaneValues& v) { v[0] = v[1] == 0 ? 1 : 0; });
}

/// Bit 4a + 2b + c of the table is the result for the bits a, b and c.
std::uint32_t look_up_bits(std::uint32_t table, std::uint32_t a, std::uint32_t b, std::uint32_t c) {
  const auto choose = [](std::uint32_t by, std::uint32_t set, std::uint32_t clear) {
    return (by & set) | (~by & clear);
  };
  const auto by_c = [&](unsigned row) {
    return choose(c, 0U - ((table >> (row + 1)) & 1U), 0U - ((table >> row) & 1U));
  };
  return choose(a, choose(b, by_c(6), by_c(4)), choose(b, by_c(2), by_c(0)));
}

void decode_lookup(Instruction& in) {
  const Type type = in.take_type({Type::b32});
  const std::string_view join = in.take_any({"and", "or"});
  in.operands(type, {type, type, type});
  const auto table = static_cast<std::uint32_t>(in.take_number(4));
  if (join.empty()) {
    return emit_vectorised(in, [table](std::uint32_t a, std::uint32_t b, std::uint32_t c) {
      return look_up_bits(table, a, b, c);
    });
  }
  in.source(5, Type::pred);
  in.destination({0, 1}, Type::pred);
  emit_per_lane(in, [table, is_and = join == "and"](LaneValues& v) {
    v[0] = look_up_bits(table, v[1], v[2], v[3]);
    v[5] = is_and ? v[0] != 0 && v[4] != 0 : (v[0] | v[4]) != 0;
  });
}

/// Gives ones where a shift by this amount leaves any bits of a word, since a card clamps amounts.
template <class Word>
Word kept_by_shift(Word amount) {
  return amount < 8 * sizeof(Word) ? ~Word{0} : 0;
}

void decode_left_shift(Instruction& in) {
  const Type type = in.take_type({Type::b16, Type::b32, Type::b64});
  in.operands(type, {type, Type::u32});
  visit_stored_type(type, [&]<class T>(T /*zero*/) {
    emit_vectorised(in, [](T a, std::uint32_t b) {
      return (a << (T{b} % T{8 * sizeof(T)})) & kept_by_shift(T{b});
    });
  });
}

void decode_right_shift(Instruction& in) {
  const Type type = in.take_type({Type::b16, Type::b32, Type::b64, Type::u16, Type::u32, Type::u64,
                                  Type::s16, Type::s32, Type::s64});
  in.operands(type, {type, Type::u32});
  visit_integer_type(type, [&]<class T>(T /*zero*/) {
    // Hosts shift vectors of 64 bits only without a sign, so a negative number is complemented.
    emit_vectorised(in, [](T a, std::uint32_t b) {
      using Word = Stored<T>;
      const Word shifted =
          (static_cast<Word>(a) ^ sign_mask(a)) >> (Word{b} % Word{8 * sizeof(Word)});
      return (shifted & kept_by_shift(Word{b})) ^ sign_mask(a);
    });
  });
}

void decode_funnel_shift(Instruction& in) {
  const bool is_left = in.take_one({"l", "r"}) == "l";
  const std::uint32_t kept = take_wrapping_mask(in);
  const Type type = in.take_type({Type::b32});
  in.operands(type, {type, type, Type::u32});
  // A shift to the left gives what a shift to the right by the rest of the 32 bits does.
  emit_vectorised(in, [kept, flip = is_left ? UINT32_MAX : 0U](
                          std::uint32_t low, std::uint32_t high, std::uint32_t amount) {
    const std::uint32_t given = (amount & kept) < 32 ? amount & kept : 32;
    const std::uint32_t right = (given ^ flip) + (flip & 33U);
    const std::uint32_t left = 32 - right;
    return ((low >> (right % 32)) & kept_by_shift(right)) |
           ((high << (left % 32)) & kept_by_shift(left));
  });
}

}  // namespace

bool decode_bit_logic(Instruction& in) {
  return decode_by_root(in, {{"and", decode_bitwise<std::bit_and<>>},
                             {"or", decode_bitwise<std::bit_or<>>},
                             {"xor", decode_bitwise<std::bit_xor<>>},
                             {"not", decode_bitwise<std::bit_xor<>>},
                             {"cnot", decode_logical_not},
                             {"lop3", decode_lookup},
                             {"shl", decode_left_shift},
                             {"shr", decode_right_shift},
                             {"shf", decode_funnel_shift}});
}

}  // namespace twinkern::emulator
