#pragma once

#include <functional>

#include "runner/execute/case_run.hpp"
#include "runner/worker/sample_source.hpp"

namespace twinkern {

/// A GPU's cases are timed in at least this many placements, unless they near their timeout or
/// have hardly any budget.
constexpr std::size_t least_placements = 5;
/// Within the budget they get this many even where fewer agree, which may be by chance.
constexpr std::size_t usual_placements = 10;

/// Placements need these steps from the code that prepared the cases. Each ends the case run that
/// it fails on.
struct PlacementSteps {
  /// Verifies one case where it is loaded now.
  std::function<void(CaseRun&)> verify_again;
  /// Loads all the cases in a new worker, or throws CaseEnded. It is null where that cannot be
  /// done.
  std::function<void()> renew_worker{};
  double renewal_s = 0;  ///< A new worker is expected to take this long.
};

/// Times the prepared cases in interleaved rounds, and sets each result's `time`. If any case fails
/// or is skipped on the way, no case gets a time, and the function returns false. The live ones
/// must then be prepared again.
bool measure_together(SampleSource& source, const CaseRuns& case_runs, const PlacementSteps& steps);

}  // namespace twinkern
