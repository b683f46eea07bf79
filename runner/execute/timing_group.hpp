#pragma once

#include <functional>
#include <string>

#include "runner/execute/case_run.hpp"
#include "runner/worker/worker_client.hpp"

namespace twinkern {

using Activity = std::function<void(const std::string&)>;

/// Compiles and loads one trial of the problem that is posed. Throws what the WorkerClient does.
void build_case(WorkerClient& worker, CaseRun& case_run);
/// Ends the trial where its answer is wrong. Likewise.
void verify_case(WorkerClient& worker, CaseRun& case_run);

/// Leaves the outputs of a pair file's case with the worker and frees its memory again, for cases
/// that do not fit beside it to be compared with.
void record_outputs_alone(WorkerClient& worker, CaseRun case_run);

/// Builds and verifies trials of one group in one worker. Those still live afterwards can be
/// sampled. A trial that takes the worker down fails alone: the others start again in a new one.
void prepare_cases(WorkerClient& worker, const CaseRuns& case_runs, const Activity& activity);

/// Prepares the trials, and times the live ones in interleaved rounds. Executed instructions are
/// counted afterwards.
void run_timing_group(WorkerClient& worker, const CaseRuns& case_runs, const Activity& activity);

enum class Outcome : std::uint8_t { done, case_ended, worker_lost };

/// Runs a step of one trial. Whatever goes wrong in the worker ends that trial, with the reason.
Outcome attempt(CaseRun& case_run, const std::function<void()>& step);

}  // namespace twinkern
