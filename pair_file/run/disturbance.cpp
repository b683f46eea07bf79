#include "pair_file/run/disturbance.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "core/util/random.hpp"

namespace twinkern::pair {
namespace {

/// Values that lie close together, such as temperatures, must keep their order and their
/// differences, or the kernel would be measured on another problem.
double coarse_step_ulps(std::span<const std::byte> values, Number number, Number compared) {
  double usual = number == Number::f32 ? 512 : 2;
  if (number == Number::f64) usual = compared == Number::f64 ? 0x1p20 : 0x1p38;
  const std::size_t width = bytes_of(number);
  Wide least = INFINITY;
  Wide most = 0;
  const std::size_t count = values.size() / width;
  for (std::size_t i = 0, step = count / 4096 | 1U; i < count; i += step) {
    const Wide size = std::abs(load_number(number, &values[i * width]));
    if (size == 0 || !std::isfinite(size)) continue;
    least = std::min(least, size);
    most = std::max(most, size);
  }
  if (most <= least) return usual;
  return std::clamp(static_cast<double>((most - least) / ulp_of(number, most) / 256), 1.0, usual);
}

template <class Bits, int fraction_bits>
void disturb_bits(std::span<std::byte> values, const Disturbance& disturbance, double step_ulps) {
  constexpr Bits sign = Bits{1} << (8 * sizeof(Bits) - 1);
  constexpr Bits one = Bits{1} << fraction_bits;
  const auto choices = static_cast<std::uint64_t>(2 * step_ulps - 1);
  for (std::size_t at = 0; at < values.size(); at += sizeof(Bits)) {
    Bits bits = 0;
    std::memcpy(&bits, &values[at], sizeof(Bits));
    const Bits size = bits & ~sign;
    if (size < 2 * one || size >= sign - one) continue;
    if (disturbance.spares_exact && size % (Bits{1} << (fraction_bits / 2)) == 0) continue;
    const std::uint64_t ulps =
        disturbance.step * (1 + random_bits(disturbance.line, size) % choices);
    // Below a power of two the values are twice as dense.
    const std::uint64_t fraction = size % one;
    bits -= static_cast<Bits>(ulps <= fraction ? ulps : 2 * ulps - fraction);
    std::memcpy(&values[at], &bits, sizeof(Bits));
  }
}

}  // namespace

double fine_step_ulps(Number number) { return number == Number::f16 ? 2 : 8; }

void disturb(std::span<std::byte> values, Number number, const Disturbance& disturbance) {
  if (!is_real(number)) return;
  // Every side holds a narrower input exactly, and a change of its last bit would excuse far too
  // much.
  if (disturbance.is_fine() && epsilon_of(number) > epsilon_of(disturbance.compared)) return;
  const double step_ulps = disturbance.is_fine()
                               ? fine_step_ulps(number)
                               : coarse_step_ulps(values, number, disturbance.compared);
  if (number == Number::f16) disturb_bits<std::uint16_t, 10>(values, disturbance, step_ulps);
  if (number == Number::f32) disturb_bits<std::uint32_t, 23>(values, disturbance, step_ulps);
  if (number == Number::f64) disturb_bits<std::uint64_t, 52>(values, disturbance, step_ulps);
}

}  // namespace twinkern::pair
