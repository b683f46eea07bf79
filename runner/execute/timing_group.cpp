#include "runner/execute/timing_group.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "runner/execute/measurement.hpp"
#include "runner/execute/steady_sampler.hpp"

namespace twinkern {
namespace {

/// A worker and its drivers start in about this time.
constexpr double worker_start_s = 0.3;

CaseRuns live_ones(CaseRuns case_runs) {
  std::erase_if(case_runs, [](const CaseRun* case_run) { return !case_run->live(); });
  return case_runs;
}

void note_if_killed(CaseRun& case_run, const std::exception& error) {
  if (const auto* killed = dynamic_cast<const WorkerKilled*>(&error))
    case_run.result.killed_by = killed->signal;
}

/// The reference belongs to no single case, so its failure ends every case run. Returns false then.
bool set_problem(WorkerClient& worker, const CaseRuns& case_runs) {
  CaseRun& first = *case_runs[0];
  if (attempt(first, [&] { worker.set_problem(first.spec); }) == Outcome::done) return true;
  const std::string reason = (first.result.status == Status::skipped ? "" : "in the reference: ") +
                             first.result.reason.value_or("");
  for (CaseRun* case_run : case_runs) {
    case_run->end(first.result.status, reason);
    case_run->result.killed_by = first.result.killed_by;
  }
  return false;
}

/// Returns false where the worker was lost on the way.
bool prepare_once(WorkerClient& worker, const CaseRuns& case_runs, const Activity& activity) {
  activity("reference for " + case_runs[0]->spec.group);
  if (!set_problem(worker, case_runs)) return true;
  const auto for_each_live = [&](const std::function<void(CaseRun&)>& step) {
    return std::ranges::all_of(live_ones(case_runs), [&](CaseRun* case_run) {
      return attempt(*case_run, [&] { step(*case_run); }) != Outcome::worker_lost;
    });
  };
  const auto build = [&](CaseRun& case_run) {
    activity("building " + case_run.spec.id);
    build_case(worker, case_run);
    read_machine_code(worker, case_run);
  };
  // All cases are built first, so that any two can be run again when their outputs are compared.
  const auto record_outputs = [&](const CaseRun& case_run) {
    if (case_run.spec.pair) worker.ask(case_run.spec, protocol::RecordOutputs{});
  };
  const auto verify = [&](CaseRun& case_run) {
    activity("verifying " + case_run.spec.id);
    verify_case(worker, case_run);
    if (case_run.result.pair && !case_run.spec.outputs_folder.empty())
      case_run.result.pair->outputs = worker.ask(case_run.spec, protocol::SaveOutputs{});
    if (!case_run.live()) return;
    case_run.result.observations = worker.ask(case_run.spec, protocol::ObserveCase{});
    if (case_run.spec.pair && worker.ask(case_run.spec, protocol::ConsumesInput{}))
      case_run.plan.consumes_input = true;
  };
  if (!for_each_live(build) || !for_each_live(record_outputs) || !for_each_live(verify))
    return false;
  // The cases share buffers, in which a wrong kernel may have left NaN, or a comparison other
  // inputs.
  return (live_ones(case_runs).size() == case_runs.size() && !case_runs[0]->spec.pair) ||
         for_each_live(
             [&](const CaseRun& case_run) { worker.ask(case_run.spec, protocol::ResetCase{}); });
}

/// The command covers both the case and its twin, as in "twinkern check k.toml --set n=1000".
std::string command_on(const std::string& name, const CaseSpec& spec, const std::string& twin) {
  const Setup& setup = spec.setup;
  std::string command = fmt::format("twinkern {} {} --precision {}", name,
                                    shell_word(spec.pair ? spec.pair->path : spec.workload),
                                    name_of(setup.precision));
  if (spec.contender_place > 0)
    command +=
        " --contender " + shell_word((twin.empty() ? "" : twin + ',') + spec.code_contender());
  if (setup.block != own_blocks) command += " --block " + format_dim(setup.block);
  for (const auto& [key, value] : setup.numbers) command += fmt::format(" --set {}={}", key, value);
  for (const auto& [key, word] : setup.words) command += fmt::format(" --set {}={}", key, word);
  return command;
}

/// The case runs already have their times, and keep them after a failure here.
void time_operations(WorkerClient& worker, const CaseRuns& case_runs) {
  for (CaseRun* case_run : case_runs) {
    try {
      worker.forget_time(case_run->spec);
      case_run->result.operations = worker.ask(case_run->spec, protocol::TimeOperations{});
      if (case_run->result.operations.empty())
        case_run->kernel_times = worker.ask(case_run->spec, protocol::TimeKernels{});
    } catch (const Unsupported&) {
      continue;
    } catch (const std::runtime_error& error) {
      return note_if_killed(*case_run, error);
    }
  }
}

/// A failure during a breakdown ends the ranks, so it fails the case rather than going unreported.
void break_down(WorkerClient& worker, const CaseRuns& case_runs) {
  for (CaseRun* case_run : case_runs) {
    if (case_run->spec.ranks == 1) continue;
    worker.forget_time(case_run->spec);
    if (attempt(*case_run, [&] {
          case_run->result.breakdown = worker.ask(case_run->spec, protocol::BreakDown{});
        }) != Outcome::done)
      return;
    try {
      worker.ask(protocol::RequireQuietSpell{{{}, case_run->device}});
    } catch (const std::runtime_error&) {
      case_run->result.breakdown.reset();
    }
  }
}

/// The case runs already have their times, and keep them after a failure to count.
void count_executed(WorkerClient& worker, const CaseRuns& case_runs, const Activity& activity) {
  bool must_set_problem = false;
  for (CaseRun* case_run : case_runs) {
    if (!case_run->spec.count_executed) continue;
    try {
      if (case_run->device.architecture == 0)
        throw Unsupported("counting takes an NVIDIA GPU or CUDA's emulator, which run the PTX");
      if (case_run->spec.ranks > 1) throw Unsupported("counting takes one rank");
      activity("counting " + case_run->spec.id);
      if (must_set_problem) {
        worker.set_problem(case_run->spec);
        compile_case(worker, *case_run);
      }
      worker.forget_time(case_run->spec);
      case_run->result.execution = worker.ask(case_run->spec, protocol::CountInstructions{});
    } catch (const std::runtime_error& error) {
      case_run->result.no_execution_reason = error.what();
      note_if_killed(*case_run, error);
      must_set_problem = true;
    }
  }
}

void renew_worker(WorkerClient& worker, const CaseRuns& case_runs) {
  worker.end_worker();
  if (!set_problem(worker, case_runs)) throw CaseEnded();
  for (CaseRun* case_run : case_runs) {
    step_or_end(*case_run, [&] {
      compile_case(worker, *case_run);
      worker.ask(case_run->spec, protocol::LoadCase{});
      if (!case_run->spec.pair) return;
      worker.ask(case_run->spec, protocol::FindChangedInputs{});
      worker.ask(case_run->spec, protocol::ResetCase{});
    });
  }
}

PlacementSteps placement_steps(WorkerClient& worker, const CaseRuns& all, const CaseRuns& timed) {
  PlacementSteps steps{[&worker](CaseRun& case_run) {
    verify_case(worker, case_run);
    if (case_run.spec.pair && case_run.live()) worker.ask(case_run.spec, protocol::ResetCase{});
  }};
  // A new worker knows neither what the other cases have changed nor their answers, against which
  // a case with counters is verified.
  if (timed.size() == all.size() && !timed[0]->spec.count_executed && !worker.has_started_ranks())
    steps.renew_worker = [&worker, &timed] { renew_worker(worker, timed); };
  steps.renewal_s = worker_start_s + worker.problem_s();
  return steps;
}

}  // namespace

CompiledCase compile_case(WorkerClient& worker, const CaseRun& case_run) {
  worker.open(case_run.device);
  if (case_run.compiling_device) worker.open(*case_run.compiling_device);
  return worker.ask(case_run.spec, protocol::CompileCase{});
}

void build_case(WorkerClient& worker, CaseRun& case_run) {
  case_run.compiled_case = compile_case(worker, case_run);
  load_case(worker, case_run);
}

void load_case(WorkerClient& worker, CaseRun& case_run) {
  if (!case_run.compiled_case) throw std::logic_error("the case has not been compiled");
  CompiledCase& compiled_case = *case_run.compiled_case;
  const bool executed = std::exchange(compiled_case.executed, false);
  compiled_case.kernels = worker.ask(case_run.spec, protocol::LoadCase{});
  compiled_case.executed = executed;
  if (case_run.spec.pair) worker.run_once(case_run.spec);
}

void read_machine_code(WorkerClient& worker, CaseRun& case_run) {
  if (case_run.compiled_case && case_run.compiled_case->ptx &&
      case_run.device.kind == DeviceKind::gpu)
    case_run.compiled_case->cubin = worker.ask(case_run.spec, protocol::ReadMachineCode{});
}

void verify_case(WorkerClient& worker, CaseRun& case_run) {
  std::optional<Verification>& verification = case_run.result.verification =
      worker.ask(case_run.spec, protocol::VerifyCase{});
  if (!verification) return;
  if (verification->passed()) {
    if (verification->inconclusive.empty()) return;
    case_run.result.unverified = verification->inconclusive;
    return verification.reset();
  }
  std::string reason = "wrong answer: " + verification->worst;
  if (!verification->mismatch) {
    reason += fmt::format(" (error {}, tolerance {})", verification->in_unit(verification->error),
                          verification->in_unit(verification->tolerance));
  } else if (std::string& next = verification->mismatch->next; !next.empty()) {
    next = command_on(next, case_run.spec, verification->mismatch->contender);
    reason += "\nNext: " + next;
  }
  case_run.end(Status::failed, reason);
}

void record_outputs_alone(WorkerClient& worker, CaseRun case_run) {
  attempt(case_run, [&] {
    worker.set_problem(case_run.spec);
    build_case(worker, case_run);
    worker.ask(case_run.spec, protocol::RecordOutputs{});
  });
}

Outcome attempt(CaseRun& case_run, const std::function<void()>& step) {
  try {
    step();
    return Outcome::done;
  } catch (const Unsupported& error) {
    case_run.end(Status::skipped, error.what());
  } catch (const CompileError& error) {
    case_run.end(Status::failed, error.what());
    case_run.result.does_not_build = true;
  } catch (const WorkerFault& error) {
    case_run.end(Status::failed, error.what() + case_run.plan.crash_hint);
    note_if_killed(case_run, error);
    return Outcome::worker_lost;
  }
  return Outcome::case_ended;
}

void prepare_cases(WorkerClient& worker, const CaseRuns& case_runs, const Activity& activity) {
  for (CaseRuns rest = live_ones(case_runs); !rest.empty(); rest = live_ones(case_runs)) {
    if (prepare_once(worker, rest, activity)) return;
  }
}

void run_timing_group(WorkerClient& worker, const CaseRuns& case_runs, const Activity& activity) {
  for (;;) {
    prepare_cases(worker, case_runs, activity);
    CaseRuns ready = live_ones(case_runs);
    std::erase_if(ready, [](const CaseRun* case_run) { return !case_run->is_timed; });
    if (ready.empty()) return;
    activity("timing " + ready[0]->spec.group);
    if (!measure_together(worker, ready, placement_steps(worker, case_runs, ready))) continue;
    break_down(worker, ready);
    time_operations(worker, ready);
    return count_executed(worker, ready, activity);
  }
}

}  // namespace twinkern
