#include "emulator/instructions/real/conversion.hpp"

#include <algorithm>

#include "emulator/instructions/families.hpp"

// This file decodes `cvt`. It takes only the modifiers that PTX allows for each pair of types.
namespace twinkern::emulator {
namespace {

void decode_saturating_pack(Instruction& in) {
  in.take_one({"sat"});
  const std::string_view name = in.take_one({"u2", "s2", "u4", "s4", "u8", "s8", "u16", "s16"});
  const unsigned bits = name.size() == 3 ? 16 : name[1] - '0';
  in.take_type({Type::s32});
  in.operands(Type::u32, {Type::s32, Type::s32});
  if (bits != 16) in.source(3, in.take_type({Type::b32}));
  const std::int64_t least = name[0] == 's' ? -(std::int64_t{1} << (bits - 1)) : 0;
  emit_per_lane(in, [bits, least](LaneValues& values) {
    const auto clamped = [&](std::uint64_t value) {
      const std::int64_t greatest = least + (std::int64_t{1} << bits) - 1;
      return low_bits(std::clamp(sign_extended(value, 32), least, greatest), bits);
    };
    values[0] = (values[3] << bits | clamped(values[1])) << bits | clamped(values[2]);
  });
}

/// A card adds half of the last place to the bits, and so leaves a NaN's payload alone.
void decode_tf32_with_ties_away(Instruction& in) {
  in.operands(Type::tf32, {Type::f32});
  emit_vectorised(in, [step_back = in.take("satfinite") ? 0x2000U : 0U](std::uint32_t bits) {
    constexpr std::uint32_t exponent = 0x7f800000;
    const std::uint32_t rounded = (bits + ((bits & exponent) == exponent ? 0 : 0x1000)) & ~0x1fffU;
    return rounded - ((rounded & exponent) == exponent ? step_back : 0);
  });
}

bool is_fp8(Type type) { return type == Type::e4m3x2 || type == Type::e5m2x2; }

/// These types convert to and from each other.
bool is_ordinary_number(Type type) {
  if (type >= Type::u8 && type <= Type::s64) return type != Type::u16x2;
  return type == Type::f16 || type == Type::bf16 || type == Type::f32 || type == Type::f64;
}

/// Takes the modifiers of the conversions that have .relu, which are meant for matrices.
void take_matrix_modifiers(Instruction& in, Conversion& conversion) {
  RealFlavour& to = conversion.to;
  const Type from = conversion.from.type;
  to.is_rectified = in.take("relu");
  if (from == Type::f32 && (is_half(to.type) || to.type == Type::tf32)) {
    if (in.take_one({"rn", "rz"}) == "rz") to.rounding = RoundingMode::zero;
    to.stays_finite = to.type != Type::tf32 && in.take("satfinite");
    return;
  }
  in.take_one({"rn"});
  if (is_fp8(to.type) && (from == Type::f32 || from == Type::f16x2)) {
    in.take_one({"satfinite"});
    to.stays_finite = true;
  } else if (to.type != Type::f16x2 || !is_fp8(from)) {
    in.refuse();
  }
}

void take_whole_rounding(Instruction& in, Conversion& conversion) {
  // The names are in the order of RoundingMode.
  const Words names{"rni", "rzi", "rmi", "rpi"};
  const std::string_view name =
      is_real(conversion.to.type) ? in.take_any(names) : in.take_one(names);
  conversion.makes_whole = !name.empty();
  if (conversion.makes_whole)
    conversion.to.rounding =
        static_cast<RoundingMode>(std::ranges::find(names, name) - names.begin());
}

void take_ordinary_modifiers(Instruction& in, Conversion& conversion) {
  const Type to = conversion.to.type;
  const Type from = conversion.from.type;
  const bool has_bf16 = to == Type::bf16 || from == Type::bf16;
  if (is_real(from) && (!is_real(to) || to == from)) {
    take_whole_rounding(in, conversion);
  } else if (is_real(to)) {
    const bool must_round = !is_real(from) || bits_of(to) < bits_of(from);
    if (must_round || has_bf16) {
      const std::optional<RoundingMode> rounding = in.take_rounding();
      if (must_round && !rounding) in.refuse("without a rounding modifier");
      conversion.to.rounding = rounding.value_or(RoundingMode::nearest);
    }
  }
  if ((to == Type::f32 || from == Type::f32) && in.take("ftz")) {
    conversion.to.flushes = to == Type::f32;
    // A card ignores .ftz on the way to f16, though the manual has it flush the source.
    conversion.from.flushes = from == Type::f32 && to != Type::f16;
  }
  conversion.to.saturates = !has_bf16 && in.take("sat");
}

void decode_typed_conversion(Instruction& in) {
  const Type to = in.take_type();
  const Type from = in.take_type();
  if (to == Type::tf32 && from == Type::f32 && in.take("rna"))
    return decode_tf32_with_ties_away(in);
  Conversion conversion{.to = {to}, .from = {from}};
  if (is_ordinary_number(to) && is_ordinary_number(from) && !in.has("relu") &&
      !in.has("satfinite")) {
    take_ordinary_modifiers(in, conversion);
  } else {
    take_matrix_modifiers(in, conversion);
  }
  in.destination(0, to, Fit::at_least);
  in.source(1, from, Fit::at_least);
  if (from == Type::f32 && is_real(to) && element_count(to) == 2) in.source(2, from, Fit::at_least);
  if (!emit_vectorised_conversion(in, conversion)) emit_conversion_per_lane(in, conversion);
}

}  // namespace

bool decode_conversion(Instruction& in) {
  if (in.root() != "cvt") return false;
  if (in.take("pack")) {
    decode_saturating_pack(in);
  } else {
    decode_typed_conversion(in);
  }
  return true;
}

}  // namespace twinkern::emulator
