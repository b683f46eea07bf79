#pragma once

#include "runner/execute/case_run.hpp"
#include "runner/worker/worker_client.hpp"

namespace twinkern {

/// Gives each prepared trial its time, from interleaved rounds. `prepare_again` builds and verifies
/// one trial in a further placement. Where a trial ends on the way, none gets a time, and the
/// answer is false.
bool measure_together(WorkerClient& worker, const CaseRuns& case_runs,
                      const std::function<void(CaseRun&)>& prepare_again);

}  // namespace twinkern
