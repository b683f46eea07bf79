#pragma once

#include "core/verify/verification.hpp"
#include "pair_file/run/output.hpp"

namespace twinkern::pair {

/// Measures how far the outputs of changed kernels lie from the original's. Scratch is left out.
OutputChange measure_change(const Outputs& original, const Outputs& changed);

}  // namespace twinkern::pair
