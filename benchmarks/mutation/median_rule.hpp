#pragma once

#include "benchmarks/mutation/runs.hpp"

namespace twinkern::mutation {

/// The default rule of twinkern 0.1.0, on saved outputs. It allows 64 epsilons of the value or, if
/// larger, of the buffer's median size; for a total, of the sum of the sizes. It allows no NaN.
bool passes_median_rule(const Pair& pair, const Run& run);

}  // namespace twinkern::mutation
