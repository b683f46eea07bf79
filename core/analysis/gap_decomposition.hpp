#pragma once

#include "core/results/results.hpp"

namespace twinkern {

/// All the times come from the same rounds. The crossed ones are null where they did not run.
struct CrossedTimes {
  const Timing* a = nullptr;
  const Timing* b = nullptr;
  const Timing* a_under_b = nullptr;
  const Timing* b_under_a = nullptr;
  /// The case differs from b either in its runtime alone, or in its assembler alone.
  const Timing* b_reassembled = nullptr;
  bool is_reassembled_in_b_runtime = false;
};

/// Sets the explanation's `device` and `wall`. Each part is one swap away from b: `code` takes a's
/// code alone, and `runtime` and `assembler` divide the swap for a's runtime. The remainder is what
/// only both swaps together bring. It is measured like the other parts, and need not be small.
void decompose_gap(const CrossedTimes& times, Explanation& explanation);

/// A KernelGap is the time of a's kernel less that of its twin in b.
struct KernelGap {
  std::string in_a;
  std::string in_b;
  double gap_s = 0;
};
/// Gives none unless every kernel of both sides has a twin and a time of its own.
std::vector<KernelGap> kernel_gaps(const Explanation& explanation, const CaseResult& a,
                                   const CaseResult& b);

/// `signed_seconds` gives text such as "+1.25 us". `signed_percent` gives "+2.10%", of b's time.
std::string signed_seconds(double seconds);
std::string signed_percent(double seconds, const GapDecomposition& decomposition);

/// Gives text such as "+2.10% (+1.90% to +2.30%)".
std::string with_interval(const Difference& part, const GapDecomposition& decomposition);

/// A difference is judged like a ratio: `faster` or `slower` needs the whole interval beyond 0.5%.
Verdict judge(const Difference& difference, const GapDecomposition& decomposition);

}  // namespace twinkern
