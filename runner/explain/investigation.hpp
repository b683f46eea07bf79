#pragma once

#include "runner/execute/run.hpp"

namespace twinkern {

/// Profiles both sides of an explanation whose gap has been split, and tries the experiments on the
/// slower. Where no gap can be measured, it lists the suspects instead. `limit_s` is the time for
/// the experiments, and by default follows the iteration's.
void investigate(Explanation& explanation, const std::vector<CaseSpec>& sides, Results& results,
                 const JobResources& resources, std::optional<double> limit_s);

}  // namespace twinkern
