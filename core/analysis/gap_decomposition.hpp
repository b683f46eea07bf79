#pragma once

#include "core/results/results.hpp"

namespace twinkern {

/// One kernel's times from the same rounds. The crossed ones are null where they did not run.
struct CrossedTimes {
  const Timing* a = nullptr;
  const Timing* b = nullptr;
  const Timing* a_under_b = nullptr;
  const Timing* b_under_a = nullptr;
};

/// Sets `device` and `wall`. Each part is one swap away from b: `code` takes a's
/// code alone, and `runtime` a's runtime alone. The remainder is what only both swaps together
/// bring, and is measured like the others: nothing makes it small.
void decompose_gap(const CrossedTimes& times, Explanation& explanation);

/// "+1.25 us", and "+2.10%" of b's time.
std::string signed_seconds(double seconds);
std::string signed_percent(double seconds, const GapDecomposition& decomposition);

/// "+2.10% (+1.90% to +2.30%)"
std::string with_interval(const Difference& part, const GapDecomposition& decomposition);

/// By the rule for any ratio: `faster` or `slower` needs the whole interval beyond 0.5%.
Verdict judge(const Difference& difference, const GapDecomposition& decomposition);

}  // namespace twinkern
