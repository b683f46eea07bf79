#pragma once

#include "benchmarks/mutation/verdicts.hpp"

namespace twinkern::mutation {

/// Prints the cases that need a look, the shares of both rules, and the targets. Gives the exit
/// status.
int print_summary(const std::vector<RightVerdict>& rights,
                  const std::vector<MutantVerdict>& mutants);

}  // namespace twinkern::mutation
