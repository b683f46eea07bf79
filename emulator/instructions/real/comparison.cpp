#include "emulator/instructions/comparison.hpp"

#include <algorithm>

#include "emulator/instructions/families.hpp"
#include "emulator/instructions/real/elements.hpp"
#include "emulator/instructions/real/host_reals.hpp"

namespace twinkern::emulator {
namespace {

/// A relation between reals is a set of these outcomes.
enum RealOutcome : std::uint8_t {
  real_less = 1,
  real_equal = 2,
  real_greater = 4,
  real_ordered = 7,
  real_unordered = 8
};

unsigned take_real_relation(Instruction& in) {
  // A name's place in this list is its set of outcomes, less one.
  const Words names{"lt",  "eq",  "le",  "gt",  "ne",  "ge",  "num",
                    "nan", "ltu", "equ", "leu", "gtu", "neu", "geu"};
  return 1 + static_cast<unsigned>(std::ranges::find(names, in.take_one(names)) - names.begin());
}

RealOutcome real_outcome(double a, double b) {
  if (a < b) return real_less;
  if (a > b) return real_greater;
  return a == b ? real_equal : real_unordered;
}

Comparison real_comparison(const RealFlavour& source, unsigned relation) {
  return [source, relation, count = element_count(source.type)](std::uint64_t a, std::uint64_t b) {
    unsigned truths = 0;
    for (unsigned element = 0; element < count; ++element) {
      if ((real_outcome(source.read(a, element), source.read(b, element)) & relation) != 0)
        truths |= 1U << element;
    }
    return truths;
  };
}

template <class Real, bool Flushes, class Holds>
void emit_real_relation(Instruction& in, Mask negated, Holds holds) {
  require_storage(in, {0, sizeof(Real), sizeof(Real)});
  emit_for_host(in, [negated, holds](const Op& op, const Warp& warp, Mask lanes) {
    const auto compare = [holds](Real a, Real b) {
      if constexpr (Flushes) return holds(flushed(a), flushed(b));
      return holds(a, b);
    };
    compute_lanes<bool>(compare, op[0], warp, lanes, LaneReader<Real>(warp, op[1]),
                        LaneReader<Real>(warp, op[2]));
    *warp.storage<Mask>(op[0]) ^= negated & lanes;
  });
}

/// Negating the result and swapping the sources leave five relations to be compiled.
template <class Real, bool Flushes>
void emit_plain_real_setp(Instruction& in, Type type, unsigned relation) {
  const Mask negated = (relation & real_unordered) != 0 ? all_lanes : 0;
  const unsigned ordered = (relation ^ negated) & real_ordered;
  const bool is_swapped = (ordered & (real_less | real_greater)) == real_greater;
  in.destination(0, Type::pred);
  in.source(is_swapped ? 2 : 1, type);
  in.source(is_swapped ? 1 : 2, type);
  const auto emit = [&](auto holds) { emit_real_relation<Real, Flushes>(in, negated, holds); };
  switch (is_swapped ? ordered ^ (real_less | real_greater) : ordered) {
    case real_less:
      return emit(std::less<Real>());
    case real_equal:
      return emit(std::equal_to<Real>());
    case real_less | real_equal:
      return emit(std::less_equal<Real>());
    case real_less | real_greater:
      return emit([](Real a, Real b) { return std::islessgreater(a, b); });
    default:
      return emit([](Real a, Real b) { return !std::isunordered(a, b); });
  }
}

void decode_real_setp(Instruction& in) {
  const unsigned relation = take_real_relation(in);
  const Type type = take_real_type(in);
  const bool flushes = take_ftz(in, type);
  if (is_half(type) || !is_plain_setp(in))
    return emit_setp(in, type, real_comparison({.type = type, .flushes = flushes}, relation));
  if (type == Type::f64) return emit_plain_real_setp<double, false>(in, type, relation);
  if (flushes) return emit_plain_real_setp<float, true>(in, type, relation);
  emit_plain_real_setp<float, false>(in, type, relation);
}

bool is_result_of_real_set(Type result, Type source) {
  if (result == Type::u32 || result == Type::s32 || (result == source && source != Type::f64))
    return true;
  if (element_count(source) != 1) return false;
  if (result == Type::u16 || result == Type::s16) return is_half(source);
  if (result == Type::f32) return source == Type::f64;
  return result == Type::bf16 || (result == Type::f16 && source != Type::bf16);
}

void decode_real_set(Instruction& in) {
  const unsigned relation = take_real_relation(in);
  const Type result = in.take_type();
  const Type source = take_real_type(in);
  if (!is_result_of_real_set(result, source)) in.refuse();
  emit_set(in, result, source,
           real_comparison({.type = source, .flushes = take_ftz(in, source)}, relation));
}

void decode_testp(Instruction& in) {
  enum Kind : std::uint8_t { normal = 1, subnormal = 2, infinite = 4, not_a_number = 8 };
  constexpr std::array<unsigned, 6> kinds{
      normal, subnormal, infinite, not_a_number, normal | subnormal, normal | subnormal | infinite};
  const Words names{"normal", "subnormal", "infinite", "notanumber", "finite", "number"};
  const unsigned accepted = kinds[std::ranges::find(names, in.take_one(names)) - names.begin()];
  const Type type = in.take_type({Type::f32, Type::f64});
  in.operands(Type::pred, {type});
  emit_per_lane(in, [type, accepted](LaneValues& values) {
    const double value = real_value(type, values[1]);
    // PTX counts a zero as normal.
    Kind kind = flushed_bits(type, values[1]) == values[1] ? normal : subnormal;
    if (!std::isfinite(value)) kind = std::isnan(value) ? not_a_number : infinite;
    values[0] = kind & accepted;
  });
}

}  // namespace

bool decode_real_comparison(Instruction& in) {
  if (!ends_with_real_type(in)) return false;
  if (in.root() == "setp") {
    decode_real_setp(in);
  } else if (in.root() == "set") {
    decode_real_set(in);
  } else if (in.root() == "testp") {
    decode_testp(in);
  } else {
    return false;
  }
  return true;
}

}  // namespace twinkern::emulator
