#pragma once

#include "runner/execute/run.hpp"

namespace twinkern {

struct ExperimentTime {
  std::optional<double> limit_s{};  ///< By default, the limit follows the iteration's time.
  double spent_before_s = 0;        ///< The explanation's own cases have taken this long.
};

/// Profiles both sides of an explanation whose gap has been split, and tries the experiments on the
/// slower. Where no gap can be measured, it lists the suspects instead.
void investigate(Explanation& explanation, const std::vector<CaseSpec>& sides, Results& results,
                 const JobResources& resources, const ExperimentTime& time);

}  // namespace twinkern
