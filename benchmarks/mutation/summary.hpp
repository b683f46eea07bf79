#pragma once

#include "benchmarks/mutation/verdicts.hpp"

namespace twinkern::mutation {

/// Prints the misjudged cases before the shares and targets, so that each can be looked into.
/// Returns the exit status.
int print_summary(const std::vector<RightVerdict>& rights,
                  const std::vector<MutantVerdict>& mutants);

}  // namespace twinkern::mutation
