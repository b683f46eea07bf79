#include "emulator/instructions/comparison.hpp"
#include "emulator/instructions/families.hpp"
#include "emulator/instructions/integer_types.hpp"

// These instructions compare integers, or choose between two values of any type.
namespace twinkern::emulator {
namespace {

Type take_compared_integer_type(Instruction& in) {
  return in.take_type({Type::b16, Type::b32, Type::b64, Type::u16, Type::u32, Type::u64, Type::s16,
                       Type::s32, Type::s64});
}

Comparison comparison_of_integers(IntegerRelation relation, Type type) {
  return [=](std::uint64_t a, std::uint64_t b) {
    return relation.holds(exact_integer(a, type), exact_integer(b, type)) ? 1U : 0U;
  };
}

void decode_integer_setp(Instruction& in) {
  const Type type = take_compared_integer_type(in);
  const IntegerRelation relation = take_integer_relation(in, type);
  if (!is_plain_setp(in)) return emit_setp(in, type, comparison_of_integers(relation, type));
  // With their sources swapped, `.gt` and `.le` are `.lt` and `.ge`, which halves the code.
  const bool swaps = relation.if_greater != relation.if_equal;
  in.destination(0, Type::pred);
  in.source(swaps ? 2 : 1, type);
  in.source(swaps ? 1 : 2, type);
  if (relation.if_less == relation.if_greater) {
    return visit_unsigned_type(type, [&]<class T>(T /*zero*/) {
      if (relation.if_equal) return emit_vectorised(in, [](T a, T b) { return a == b; });
      emit_vectorised(in, [](T a, T b) { return a != b; });
    });
  }
  visit_integer_type(type, [&]<class T>(T /*zero*/) {
    if (relation.if_equal) return emit_vectorised(in, [](T a, T b) { return a >= b; });
    emit_vectorised(in, [](T a, T b) { return a < b; });
  });
}

void decode_integer_set(Instruction& in) {
  const Type result = in.take_type({Type::u32, Type::s32, Type::f32, Type::f16, Type::bf16});
  const Type type = take_compared_integer_type(in);
  emit_set(in, result, type, comparison_of_integers(take_integer_relation(in, type), type));
}

Type take_selected_type(Instruction& in) {
  return in.take_type({Type::b16, Type::b32, Type::b64, Type::u16, Type::u32, Type::u64, Type::s16,
                       Type::s32, Type::s64, Type::f32, Type::f64});
}

void decode_selection_by_predicate(Instruction& in) {
  const Type type = take_selected_type(in);
  in.operands(type, {type, type, Type::pred});
  visit_stored_type(type, [&]<class T>(T /*zero*/) {
    emit_vectorised(in, [](T a, T b, bool takes_a) { return takes_a ? a : b; });
  });
}

void decode_selection_by_sign(Instruction& in) {
  const Type type = take_selected_type(in);
  const Type selector = in.take_type({Type::s32, Type::f32});
  in.operands(type, {type, type, selector});
  const bool is_f32 = selector == Type::f32;
  // A negative zero counts as zero, as does a negative subnormal number that is flushed.
  const std::uint64_t last_zero = is_f32 && in.take("ftz") ? 0x807fffff : 0x80000000;
  emit_per_lane(in, [=](LaneValues& v) {
    const bool takes_a = is_f32 ? v[3] <= 0x7f800000 || (v[3] >= 0x80000000 && v[3] <= last_zero)
                                : v[3] <= INT32_MAX;
    v[0] = takes_a ? v[1] : v[2];
  });
}

}  // namespace

bool decode_selection(Instruction& in) {
  return decode_by_root(
             in, {{"selp", decode_selection_by_predicate}, {"slct", decode_selection_by_sign}}) ||
         (has_integer_type(in) &&
          decode_by_root(in, {{"setp", decode_integer_setp}, {"set", decode_integer_set}}));
}

}  // namespace twinkern::emulator
