#pragma once

#include "ptx_tools/ir/routine.hpp"

namespace twinkern::ptx {

/// Completes a routine whose lines are written: drops needless labels, numbers the values, and in
/// PTX moves the integer arithmetic that leads to an address into the class `address`.
void trace_values(Routine& routine);

}  // namespace twinkern::ptx
