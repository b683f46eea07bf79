#pragma once

#include "benchmarks/mutation/runs.hpp"

namespace twinkern::mutation {

/// This simpler rule is the yardstick for the default one. It allows 64 epsilons of the value or,
/// if larger, of the buffer's median size. A total gets 64 epsilons of the sum of the sizes, and a
/// NaN fails.
bool passes_median_rule(const Pair& pair, const Run& run);

}  // namespace twinkern::mutation
