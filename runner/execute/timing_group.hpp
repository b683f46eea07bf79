#pragma once

#include <functional>
#include <string>

#include "runner/execute/case_run.hpp"
#include "runner/worker/worker_client.hpp"

namespace twinkern {

using Activity = std::function<void(const std::string&)>;

/// Compiles and loads one case. The worker's problem must be set first. Throws what the
/// WorkerClient throws.
void build_case(WorkerClient& worker, CaseRun& case_run);
/// These two are the steps of `build_case`.
CompiledCase compile_case(WorkerClient& worker, const CaseRun& case_run);
void load_case(WorkerClient& worker, CaseRun& case_run);
/// Adds the cubin to a case that is loaded on a GPU, where its driver gives it out.
void read_machine_code(WorkerClient& worker, CaseRun& case_run);
/// Fails the case run where its answer is wrong. Throws what the WorkerClient throws.
void verify_case(WorkerClient& worker, CaseRun& case_run);

/// Leaves the outputs of a pair file's case with the worker, so that cases that do not fit in
/// memory beside it can be compared with it. The next `set_problem` frees its memory.
void record_outputs_alone(WorkerClient& worker, CaseRun case_run);

/// Builds and verifies case runs of one group in one worker. The ones that are still live
/// afterwards can be sampled. A case that crashes the worker fails alone, and the others start
/// again in a new worker.
void prepare_cases(WorkerClient& worker, const CaseRuns& case_runs, const Activity& activity);

/// Prepares the case runs, and times the live ones in interleaved rounds. Executed instructions are
/// counted afterwards.
void run_timing_group(WorkerClient& worker, const CaseRuns& case_runs, const Activity& activity);

enum class Outcome : std::uint8_t { done, case_ended, worker_lost };

/// Runs one step of a case run. Whatever goes wrong in the worker ends that case run, with the
/// reason.
Outcome attempt(CaseRun& case_run, const std::function<void()>& step);

}  // namespace twinkern
