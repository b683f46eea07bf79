#include "emulator/instructions/real/elements.hpp"

#include <algorithm>

#include "emulator/instructions/real/host_reals.hpp"

namespace twinkern::emulator {

Type take_real_type(Instruction& in) {
  return in.take_type({Type::f16, Type::f16x2, Type::bf16, Type::bf16x2, Type::f32, Type::f64});
}

bool take_ftz(Instruction& in, Type type) {
  return (type == Type::f32 || is_f16(type)) && in.take("ftz");
}

void append_operands(Instruction& in, Type type, std::size_t sources) {
  in.destination(0, type);
  for (std::size_t k = 1; k <= sources; ++k) in.source(k, type);
}

double RealFlavour::read(std::uint64_t bits, unsigned element) const {
  if (element != 0) bits >>= element * element_bits(type);
  return real_value(type, flushes ? flushed_bits(type, bits) : bits);
}

std::uint64_t RealFlavour::write(double value, unsigned element) const {
  if (saturates) value = saturated(value);
  if (is_rectified && value <= 0) value = 0;
  if (stays_finite) value = std::clamp(value, -largest_finite(type), largest_finite(type));
  // Twice the value is rounded to every bit of the type, as in `flushed_result`.
  if (flushes &&
      std::abs(real_value(type, rounded_bits(type, 2 * value, rounding))) < 2 * least_normal(type))
    value = std::copysign(0.0, value);
  const std::uint64_t bits = rounded_bits(type, value, rounding);
  return element == 0 ? bits : bits << (element * element_bits(type));
}

void emit_per_element(Instruction& in, const RealFlavour& flavour,
                      std::function<double(const Elements&)> compute) {
  const std::size_t sources = in.op().operands.size() - 1;
  emit_per_lane(in, [flavour, sources, count = element_count(flavour.type),
                     compute = std::move(compute)](LaneValues& values) {
    for (unsigned element = 0; element < count; ++element) {
      Elements read{};
      for (std::size_t k = 0; k < sources; ++k) read[k] = flavour.read(values[k + 1], element);
      values[0] |= flavour.write(compute(read), element);
    }
  });
}

}  // namespace twinkern::emulator
