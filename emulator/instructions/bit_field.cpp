#include "emulator/instructions/families.hpp"
#include "emulator/instructions/integer_types.hpp"

namespace twinkern::emulator {
namespace {

void decode_bit_count(Instruction& in) {
  const Type type = in.take_type({Type::b32, Type::b64});
  in.operands(Type::u32, {type});
  visit_stored_type(type, [&]<class T>(T /*zero*/) {
    if (in.root() == "popc") return emit_vectorised(in, [](T a) { return std::popcount(a); });
    emit_vectorised(in, [](T a) { return std::countl_zero(a); });
  });
}

void decode_highest_bit(Instruction& in) {
  const bool gives_shift = in.take("shiftamt");
  const Type type = in.take_type({Type::u32, Type::u64, Type::s32, Type::s64});
  in.operands(Type::u32, {type});
  emit_per_lane(in, [=, bits = bits_of(type)](LaneValues& v) {
    const std::uint64_t width =
        std::bit_width(exact_integer(v[1], type) < 0 ? low_bits(~v[1], bits) : v[1]);
    v[0] = gives_shift && width != 0 ? bits - width : width - 1;
  });
}

std::uint32_t nth_set_bit(std::uint32_t mask, std::uint64_t base, std::int64_t offset) {
  if (offset == INT32_MIN) return 0;  // A card gives this, though the manual would find no bit.
  if (offset == 0) return base < 32 && has_lane(mask, base) ? base : UINT32_MAX;
  std::int64_t left = offset < 0 ? -offset : offset;
  for (std::uint64_t place = base; place < 32; place += offset < 0 ? -1 : 1) {
    if (has_lane(mask, place) && --left == 0) return place;
  }
  return UINT32_MAX;
}

void decode_nth_set_bit(Instruction& in) {
  const Type type = in.take_type({Type::b32});
  in.operands(type, {type, type, Type::s32});
  emit_per_lane(in, [](LaneValues& v) { v[0] = nth_set_bit(v[1], v[2], sign_extended(v[3], 32)); });
}

void decode_bit_reversal(Instruction& in) {
  const Type type = in.take_type({Type::b32, Type::b64});
  in.operands(type, {type});
  visit_stored_type(type, [&]<class T>(T /*zero*/) {
    emit_vectorised(in, [](T a) {
#pragma GCC unroll 6
      for (unsigned width = 1; width < 8 * sizeof(T); width *= 2) {
        const T lower = ~T{0} / ((T{1} << width) + 1);
        a = (a & lower) << width | ((a >> width) & lower);
      }
      return a;
    });
  });
}

/// Gives a word whose lowest bits are set, or all of them where the count is its width or more.
template <class Word>
Word lowest_ones(Word count) {
  constexpr Word bits = 8 * sizeof(Word);
  return count < bits ? ~(~Word{0} << (count % bits)) : ~Word{0};
}

/// Gives the position or the length of a field, of which the manual counts only the lowest byte. A
/// card does so for 32 bits, but counts the whole operand for 64.
template <class Word>
Word field_bound(std::uint32_t operand) {
  return sizeof(Word) == 8 ? operand : operand & 0xffU;
}

template <class T>
Stored<T> extracted_field(T value, Stored<T> position, Stored<T> length) {
  using Word = Stored<T>;
  constexpr Word bits = 8 * sizeof(Word);
  const Word sign = sign_mask(value);
  const Word moved = (static_cast<Word>(value) ^ sign) >> (position % bits);
  const Word shifted = (position < bits ? moved : 0) ^ sign;
  const Word field = lowest_ones(length);
  const Word top = std::is_signed_v<T> ? field ^ (field >> 1U) : 0;
  return ((shifted & field) ^ top) - top;
}

void decode_field_extraction(Instruction& in) {
  const Type type = in.take_type({Type::u32, Type::u64, Type::s32, Type::s64});
  in.operands(type, {type, Type::u32, Type::u32});
  visit_integer_type(type, [&]<class T>(T /*zero*/) {
    if constexpr (sizeof(T) >= 4) {
      emit_vectorised(in, [](T a, std::uint32_t position, std::uint32_t length) {
        return extracted_field(a, field_bound<Stored<T>>(position), field_bound<Stored<T>>(length));
      });
    }
  });
}

void decode_field_insertion(Instruction& in) {
  const Type type = in.take_type({Type::b32, Type::b64});
  in.operands(type, {type, type, Type::u32, Type::u32});
  visit_stored_type(type, [&]<class T>(T /*zero*/) {
    emit_vectorised(in, [](T field, T into, std::uint32_t position, std::uint32_t length) {
      const T first = field_bound<T>(position);
      const T mask = lowest_ones<T>(first + field_bound<T>(length)) & ~lowest_ones(first);
      return ((field << (first % T{8 * sizeof(T)})) & mask) | (into & ~mask);
    });
  });
}

void decode_extension(Instruction& in) {
  const std::uint32_t kept = take_wrapping_mask(in);
  const Type type = in.take_type({Type::u32, Type::s32});
  in.operands(type, {type, Type::u32});
  emit_per_lane(in, [kept, has_sign = is_signed(type)](LaneValues& v) {
    const auto bits = std::min<unsigned>(v[2] & kept, 32);
    v[0] = bits == 0 ? 0 : integer_value(v[1], bits, has_sign);
  });
}

void decode_bit_mask(Instruction& in) {
  const std::uint32_t kept = take_wrapping_mask(in);
  const Type type = in.take_type({Type::b32});
  in.operands(type, {type, type});
  emit_per_lane(in, [kept](LaneValues& v) {
    v[0] = lowest_ones((v[1] & kept) + (v[2] & kept)) & ~lowest_ones(v[1] & kept);
  });
}

/// Each digit of the selector picks one of the eight bytes, or from 8 on the sign of one.
std::uint32_t permuted_bytes(std::uint32_t low, std::uint32_t high, std::uint32_t selector) {
  const auto pick = [&](unsigned place) {
    const std::uint32_t digit = selector >> (4 * place);
    const std::uint32_t byte = (((digit & 4U) != 0 ? high : low) >> (8 * (digit & 3U))) & 0xffU;
    return ((digit & 8U) != 0 ? (0U - (byte >> 7U)) & 0xffU : byte) << (8 * place);
  };
  return pick(0) | pick(1) | pick(2) | pick(3);
}

void decode_permutation(Instruction& in) {
  const Type type = in.take_type({Type::b32});
  in.operands(type, {type, type, type});
  // A mode stands for four selectors, among which the operand's lowest two bits choose.
  static constexpr std::array<std::pair<std::string_view, std::array<std::uint32_t, 4>>, 6> modes{
      {{"f4e", {0x3210, 0x4321, 0x5432, 0x6543}},
       {"b4e", {0x5670, 0x6701, 0x7012, 0x0123}},
       {"rc8", {0x0000, 0x1111, 0x2222, 0x3333}},
       {"ecl", {0x3210, 0x3211, 0x3222, 0x3333}},
       {"ecr", {0x0000, 0x1110, 0x2210, 0x3210}},
       {"rc16", {0x1010, 0x3232, 0x1010, 0x3232}}}};
  for (const auto& mode : modes) {
    if (!in.take(mode.first)) continue;
    return emit_per_lane(in, [selectors = mode.second](LaneValues& v) {
      v[0] = permuted_bytes(v[1], v[2], selectors[v[3] % 4]);
    });
  }
  emit_vectorised(in, [](std::uint32_t low, std::uint32_t high, std::uint32_t selector) {
    return permuted_bytes(low, high, selector);
  });
}

}  // namespace

bool decode_bit_field(Instruction& in) {
  return decode_by_root(in, {{"popc", decode_bit_count},
                             {"clz", decode_bit_count},
                             {"bfind", decode_highest_bit},
                             {"fns", decode_nth_set_bit},
                             {"brev", decode_bit_reversal},
                             {"bfe", decode_field_extraction},
                             {"bfi", decode_field_insertion},
                             {"szext", decode_extension},
                             {"bmsk", decode_bit_mask},
                             {"prmt", decode_permutation}});
}

}  // namespace twinkern::emulator
