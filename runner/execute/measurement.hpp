#pragma once

#include <functional>

#include "runner/execute/case_run.hpp"
#include "runner/worker/sample_source.hpp"

namespace twinkern {

/// Times the prepared cases in interleaved rounds, and sets each result's `time`. `prepare_again`
/// loads and verifies one case in a further placement. If any case fails or is skipped on the way,
/// no case gets a time and the function returns false.
bool measure_together(SampleSource& source, const CaseRuns& case_runs,
                      const std::function<void(CaseRun&)>& prepare_again);

}  // namespace twinkern
