#pragma once

#include "core/verify/verification.hpp"
#include "pair_file/run/output.hpp"

namespace twinkern::pair {

/// Measures how far the outputs of changed kernels lie from the original's. Scratch is left out.
/// `repeated` is a second run of the original. A buffer that varies between the two, as with
/// atomics, counts as the same where it changes by up to twice as much.
OutputChange measure_change(const Outputs& original, const Outputs& repeated,
                            const Outputs& changed);

}  // namespace twinkern::pair
