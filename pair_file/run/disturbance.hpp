#pragma once

#include <span>

#include "core/device/element_type.hpp"

namespace twinkern::pair {

/// A Disturbance is a point on a straight line through a case's real inputs. Each value moves
/// towards 0 by `step` times a whole number of its ulps, so that the points are exact and equally
/// spaced.
struct Disturbance {
  std::uint64_t line = 0;
  int step = 1;
  Number compared = Number::f32;  ///< The values whose rounding is being measured have this type.
  /// With `spares_exact`, values with few digits, such as whole numbers, do not move. A fault at
  /// one of them then shows again.
  bool spares_exact = false;

  /// Fine lines show what the inputs' last bits do. Coarse ones go far enough for every rounding
  /// in a long sum to fall anew.
  [[nodiscard]] bool is_fine() const { return line % 2 == 0; }
};

/// Gives the mean length of a step on a fine line.
double fine_step_ulps(Number number);

/// Equal values stay equal, in every buffer and for every contender, so that ties and symmetries
/// hold. Integers, zeros, subnormal numbers, infinities and NaN stay as they are.
void disturb(std::span<std::byte> values, Number number, const Disturbance& disturbance);

}  // namespace twinkern::pair
