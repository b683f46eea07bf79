#pragma once

#include "emulator/instructions/real/elements.hpp"

namespace twinkern::emulator {

/// A Conversion is what a `cvt` asks for. Either flavour may have an integer type.
struct Conversion {
  RealFlavour to;
  RealFlavour from;
  /// A real source is rounded to a whole number, in the way of `to.rounding`.
  bool makes_whole = false;
};

/// Both functions emit the op of a conversion whose operands have been appended. The first has the
/// conversions that kernels spend their time in, and returns false for any other.
bool emit_vectorised_conversion(Instruction& in, const Conversion& conversion);
void emit_conversion_per_lane(Instruction& in, const Conversion& conversion);

}  // namespace twinkern::emulator
