#pragma once

#include "runner/pairing/request.hpp"
#include "runner/pairing/steps.hpp"

namespace twinkern::pairing {

/// Makes the second side from a source file, whose kernels get the launches of their twins in the
/// first. `wanted` is empty, or names a recorded kernel and one of the source.
/// Throws InputError where no twins are found.
KernelTwins make_source_side(Sides& sides, const Path& source, const Strings& wanted,
                             const PairingRequest& request, Remarks& remarks);

/// Gives the launched kernels that the pattern names, each as its `first_of_name`. Throws
/// InputError where there is none.
std::vector<record::Id> kernels_named(const Side& side, const std::string& pattern);

}  // namespace twinkern::pairing
