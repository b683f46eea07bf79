#pragma once

#include "core/results/results.hpp"

namespace twinkern {

/// A smaller gap is within what the luck of one context can do to an experiment.
constexpr double least_traced_gap = 0.02;

/// A MeasuredGap is the slower side's time over the faster side's, less 1.
struct MeasuredGap {
  bool is_a_slower = false;
  Estimate size{};
  /// The same machine code takes this share of the gap longer in the slower side's runtime.
  double runtime_share = 0;
};

/// Gives nothing unless one side is surely the slower.
std::optional<MeasuredGap> measured_gap(const Explanation& explanation);

/// Gives the share of the gap that the remedies close or the runtime is shown to cause.
double explained_share(const Explanation& explanation, const MeasuredGap& gap);

/// Gives at most 8 lines of at most 100 columns, unless one word is longer.
Strings conclusion_of(const Explanation& explanation, const CaseResult& a, const CaseResult& b);

/// Gives "remedies 1 and 2": those that the patch holds, as the conclusion numbers them.
std::string patched_remedies(const Explanation& explanation);

}  // namespace twinkern
