#pragma once

#include "core/results/results.hpp"

// These functions judge today's kernels against earlier ones that were timed in the same rounds.
namespace twinkern {

/// Derives the outcome of `results.against` from the cases. It does nothing for an ordinary run.
void judge_against(Results& results);

/// Widens a ratio's 95% interval by Bonferroni's rule, so that the intervals of all `cases` hold
/// together. The ratio was estimated from `values` independent values.
Estimate widened_for_cases(const Estimate& ratio, std::size_t values, std::size_t cases);

/// Gives null where the change has no earlier case.
const CaseResult* earlier_case_of(const Against& against, const KernelChange& change);

}  // namespace twinkern
