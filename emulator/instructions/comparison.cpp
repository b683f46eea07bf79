#include "emulator/instructions/comparison.hpp"

namespace twinkern::emulator {
namespace {

/// A BooleanOperator joins the truth of a comparison with a predicate.
class BooleanOperator {
 public:
  /// Appends the sources of a comparison, of which the predicate is the third.
  BooleanOperator(Instruction& in, Type source) {
    const std::string_view name = in.take_any({"and", "or", "xor"});
    if (name == "and") truth_table_ = 0b1000;
    if (name == "xor") truth_table_ = 0b0110;
    in.source(1, source);
    in.source(2, source);
    if (name.empty()) {
      in.constant(0, Type::pred);
    } else {
      in.source(3, Type::pred);
    }
  }

  std::uint64_t operator()(unsigned truth, std::uint64_t predicate) const {
    return (truth_table_ >> (2 * predicate + (truth & 1U))) & 1U;
  }

 private:
  unsigned truth_table_ = 0b1110;
};

bool compares_halves(Type source) { return source == Type::f16x2 || source == Type::bf16x2; }

/// Gives what `set` writes for a true comparison, which is one half of the result for packed reals.
std::uint64_t true_value_of_set(Type result, Type source) {
  if (result == Type::f32) return 0x3f800000;
  if (result == Type::f16 || result == Type::f16x2) return 0x3c00;
  if (result == Type::bf16 || result == Type::bf16x2) return 0x3f80;
  return compares_halves(source) ? UINT16_MAX : UINT32_MAX;
}

}  // namespace

bool is_plain_setp(const Instruction& in) {
  return in.root() == "setp" && in.operand_count() == 3 && in.element_count(0) == 1 &&
         !in.has("and") && !in.has("or") && !in.has("xor");
}

void emit_setp(Instruction& in, Type source, Comparison compare) {
  in.destination(0, Type::pred);
  if (in.element_count(0) > 1) {
    in.destination({0, 1}, Type::pred);
  } else {
    in.sink(Type::pred);
  }
  const BooleanOperator join(in, source);
  emit_per_lane(in, [join, is_packed = compares_halves(source),
                     compare = std::move(compare)](LaneValues& values) {
    const unsigned truth = compare(values[2], values[3]);
    values[0] = join(truth, values[4]);
    values[1] = join(is_packed ? truth >> 1U : ~truth, values[4]);
  });
}

void emit_set(Instruction& in, Type result, Type source, Comparison compare) {
  in.destination(0, result);
  const BooleanOperator join(in, source);
  emit_per_lane(in,
                [join, is_packed = compares_halves(source), one = true_value_of_set(result, source),
                 compare = std::move(compare)](LaneValues& values) {
                  const unsigned truth = compare(values[1], values[2]);
                  values[0] = join(truth, values[3]) * one;
                  if (is_packed) values[0] |= join(truth >> 1U, values[3]) * one << 16U;
                });
}

}  // namespace twinkern::emulator
