#pragma once

#include <deque>

#include "runner/pairing/steps.hpp"

namespace twinkern::pairing {

/// Reads the operands into `recordings` and `sides`, and gives their twin kernels. Where there is
/// one operand, each kernel is its own twin. The pair file lies in `folder`. Throws InputError.
KernelTwins open_sides(Strings operands, const std::string& kernel, const Path& folder,
                       std::deque<record::Recording>& recordings, Sides& sides, Remarks& remarks);

}  // namespace twinkern::pairing
