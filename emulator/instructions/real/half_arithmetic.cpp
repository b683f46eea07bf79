#include "emulator/instructions/families.hpp"
#include "emulator/instructions/real/elements.hpp"
#include "emulator/instructions/real/host_halves.hpp"

// This family has add, sub, mul and fma of 16-bit reals, and runs them all as fma.
namespace twinkern::emulator {
namespace {

/// Gives a * b + c cut short, with its last bit set if it is inexact, so that rounding it again to
/// a half is like rounding once. The product is exact, and Knuth's two-sum gives the error of the
/// sum.
float fused_sum_of_halves(double a, double b, double c) {
  const double product = a * b;
  const double sum = product + c;
  const double part = sum - product;
  const auto rounded = static_cast<float>(sum);
  const double error = (sum - rounded) + ((product - (sum - part)) + (c - part));
  // Only the sign matters, and the factor keeps the least error from rounding to zero.
  const auto outwards = static_cast<float>(error * std::copysign(0x1p200, sum));
  const auto bits = std::bit_cast<std::uint32_t>(rounded);
  return std::bit_cast<float>((bits - (outwards < 0 ? 1 : 0)) | (std::abs(outwards) > 0 ? 1 : 0));
}

/// A single half is computed as a pair too, since the upper bits of its register may hold anything.
template <class Half>
void emit_fused_sum_of_pairs(Instruction& in) {
  emit_vectorised(in, [](std::uint32_t a, std::uint32_t b, std::uint32_t c) {
    const auto element = [=](unsigned shift) {
      return Half::nearest(fused_sum_of_halves(Half::widened(a >> shift), Half::widened(b >> shift),
                                               Half::widened(c >> shift)));
    };
    return element(16) << 16U | element(0);
  });
}

void append_operands_as_fma(Instruction& in, Type type) {
  if (in.root() == "fma") return append_operands(in, type, 3);
  const auto append_constant = [&](double value) {
    const std::uint64_t bits = rounded_bits(type, value, RoundingMode::nearest);
    in.constant(low_bits(bits << 16U | bits, bits_of(type)), type);
  };
  in.destination(0, type);
  in.source(2, type);
  if (in.root() == "mul") {
    in.source(1, type);
    append_constant(-0.0);
  } else {
    append_constant(in.root() == "add" ? 1 : -1);
    in.source(1, type);
  }
}

}  // namespace

bool decode_half_arithmetic(Instruction& in) {
  const bool is_fused = in.root() == "fma";
  if (!is_fused && in.root() != "add" && in.root() != "sub" && in.root() != "mul") return false;
  if (!is_half(in.last_type().value_or(Type::pred))) return false;
  const Type type = take_real_type(in);
  if (!in.take("rn") && is_fused) in.refuse();
  RealFlavour flavour{.type = type, .flushes = take_ftz(in, type)};
  flavour.saturates = is_f16(type) && in.take("sat");
  flavour.is_rectified = is_fused && !flavour.saturates && in.take("relu");
  append_operands_as_fma(in, type);
  if (flavour.flushes || flavour.saturates || flavour.is_rectified) {
    emit_per_element(in, flavour,
                     [](const Elements& x) { return fused_sum_of_halves(x[0], x[1], x[2]); });
  } else if (is_f16(type)) {
    emit_fused_sum_of_pairs<HostF16>(in);
  } else {
    emit_fused_sum_of_pairs<HostBf16>(in);
  }
  return true;
}

}  // namespace twinkern::emulator
