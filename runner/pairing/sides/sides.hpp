#pragma once

#include <deque>

#include "runner/pairing/request.hpp"
#include "runner/pairing/steps.hpp"

namespace twinkern::pairing {

/// Reads the operands into `recordings` and `sides`, and gives their twin kernels. Where there is
/// one operand, each kernel is its own twin. Throws InputError.
KernelTwins open_sides(const PairingRequest& request, std::deque<record::Recording>& recordings,
                       Sides& sides, Remarks& remarks);

}  // namespace twinkern::pairing
