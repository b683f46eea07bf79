#include "runner/execute/timing_group.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "runner/execute/measurement.hpp"

namespace twinkern {
namespace {

Trials live_ones(Trials trials) {
  std::erase_if(trials, [](const Trial* trial) { return !trial->live(); });
  return trials;
}

void note_if_killed(Trial& trial, const std::exception& error) {
  if (const auto* killed = dynamic_cast<const WorkerKilled*>(&error))
    trial.result.killed_by = killed->signal;
}

/// The reference belongs to no one case, so its failure is that of all.
bool pose(Lab& lab, const Trials& trials) {
  Trial& first = *trials[0];
  if (attempt(first, [&] { lab.pose(first.spec); }) == Outcome::done) return true;
  const std::string reason = (first.result.status == Status::skipped ? "" : "in the reference: ") +
                             first.result.reason.value_or("");
  for (Trial* trial : trials) {
    trial->end(first.result.status, reason);
    trial->result.killed_by = first.result.killed_by;
  }
  return false;
}

/// False where the worker was lost on the way.
bool prepare_once(Lab& lab, const Trials& trials, const Activity& activity) {
  activity("reference for " + trials[0]->spec.group);
  if (!pose(lab, trials)) return true;
  const auto for_each_live = [&](const std::function<void(Trial&)>& step) {
    return std::ranges::all_of(live_ones(trials), [&](Trial* trial) {
      return attempt(*trial, [&] { step(*trial); }) != Outcome::worker_lost;
    });
  };
  const auto build = [&](Trial& trial) {
    activity("building " + trial.spec.id);
    build_trial(lab, trial);
  };
  // All are built first, so that any two can be run again when their outputs are compared.
  const auto rehearse = [&](const Trial& trial) {
    if (trial.spec.pair) lab.rehearse(trial.spec);
  };
  const auto verify = [&](Trial& trial) {
    activity("verifying " + trial.spec.id);
    verify_trial(lab, trial);
    if (trial.result.pair && !trial.spec.outputs_folder.empty())
      trial.result.pair->outputs = lab.save_outputs(trial.spec);
    if (!trial.live()) return;
    trial.result.observations = lab.observe(trial.spec);
    if (trial.spec.pair && lab.consumes_input(trial.spec)) trial.plan.consumes_input = true;
  };
  if (!for_each_live(build) || !for_each_live(rehearse) || !for_each_live(verify)) return false;
  // Buffers are shared, and a wrong kernel may have left NaN in them, or a comparison other inputs.
  return (live_ones(trials).size() == trials.size() && !trials[0]->spec.pair) ||
         for_each_live([&](const Trial& trial) { lab.reset(trial.spec); });
}

Built compile(Lab& lab, const Trial& trial) {
  lab.open(trial.device);
  if (trial.compiling_device) lab.open(*trial.compiling_device);
  return lab.compile(trial.spec);
}

/// "twinkern check k.toml --set n=1000", for the case and its twin alike.
std::string command_on(const std::string& name, const CaseSpec& spec) {
  const Setup& setup = spec.setup;
  std::string command = fmt::format("twinkern {} {} --precision {}", name,
                                    shell_word(spec.pair ? spec.pair->path : spec.workload),
                                    name_of(setup.precision));
  if (setup.block != own_blocks) command += " --block " + format_dim(setup.block);
  for (const auto& [key, value] : setup.numbers) command += fmt::format(" --set {}={}", key, value);
  for (const auto& [key, word] : setup.words) command += fmt::format(" --set {}={}", key, word);
  return command;
}

/// The trials have their times, which a failure here does not cost them.
void time_operations(Lab& lab, const Trials& trials) {
  for (Trial* trial : trials) {
    try {
      lab.forget_time(trial->spec);
      trial->result.operations = lab.time_operations(trial->spec);
    } catch (const Unsupported&) {
      continue;
    } catch (const std::runtime_error& error) {
      return note_if_killed(*trial, error);
    }
  }
}

/// A failure here ends the ranks, and so must not pass unseen.
void break_down(Lab& lab, const Trials& trials) {
  for (Trial* trial : trials) {
    if (trial->spec.ranks == 1) continue;
    lab.forget_time(trial->spec);
    if (attempt(*trial, [&] { trial->result.breakdown = lab.break_down(trial->spec); }) !=
        Outcome::done)
      return;
  }
}

/// The trials have their times, which nothing here can cost them.
void count_executed(Lab& lab, const Trials& trials, const Activity& activity) {
  bool must_pose = false;
  for (Trial* trial : trials) {
    if (!trial->spec.count_executed) continue;
    try {
      if (trial->device.architecture == 0)
        throw Unsupported("counting takes an NVIDIA GPU, which runs the PTX");
      if (trial->spec.ranks > 1) throw Unsupported("counting takes one rank");
      activity("counting " + trial->spec.id);
      if (must_pose) {
        lab.pose(trial->spec);
        compile(lab, *trial);
      }
      lab.forget_time(trial->spec);
      trial->result.execution = lab.count(trial->spec);
    } catch (const std::runtime_error& error) {
      trial->result.no_execution_reason = error.what();
      note_if_killed(*trial, error);
      must_pose = true;
    }
  }
}

}  // namespace

void build_trial(Lab& lab, Trial& trial) {
  Built& built = trial.built.emplace(compile(lab, trial));
  const bool executed = std::exchange(built.executed, false);
  built.kernels = lab.load(trial.spec);
  built.executed = executed;
  if (trial.spec.pair) lab.run_once(trial.spec);
}

void verify_trial(Lab& lab, Trial& trial) {
  std::optional<Check>& check = trial.result.check = lab.verify(trial.spec);
  if (!check) return;
  if (check->passed()) {
    if (check->inconclusive.empty()) return;
    trial.result.unverified = check->inconclusive;
    return check.reset();
  }
  std::string reason = "wrong answer: " + check->worst;
  if (!check->mismatch) {
    reason += fmt::format(" (error {}, tolerance {})", check->in_unit(check->error),
                          check->in_unit(check->tolerance));
  } else if (std::string& next = check->mismatch->next; !next.empty()) {
    next = command_on(next, trial.spec);
    reason += "\nNext: " + next;
  }
  trial.end(Status::failed, reason);
}

void rehearse_apart(Lab& lab, Trial trial) {
  attempt(trial, [&] {
    lab.pose(trial.spec);
    build_trial(lab, trial);
    lab.rehearse(trial.spec);
  });
}

Outcome attempt(Trial& trial, const std::function<void()>& step) {
  try {
    step();
    return Outcome::done;
  } catch (const Unsupported& error) {
    trial.end(Status::skipped, error.what());
  } catch (const CompileError& error) {
    trial.end(Status::failed, error.what());
  } catch (const WorkerFault& error) {
    trial.end(Status::failed, error.what());
    note_if_killed(trial, error);
    return Outcome::worker_lost;
  }
  return Outcome::case_ended;
}

void prepare_trials(Lab& lab, const Trials& trials, const Activity& activity) {
  for (Trials rest = live_ones(trials); !rest.empty(); rest = live_ones(trials)) {
    if (prepare_once(lab, rest, activity)) return;
  }
}

void run_sitting(Lab& lab, const Trials& trials, const Activity& activity) {
  for (;;) {
    prepare_trials(lab, trials, activity);
    Trials ready = live_ones(trials);
    std::erase_if(ready, [](const Trial* trial) { return !trial->is_timed; });
    if (ready.empty()) return;
    activity("timing " + ready[0]->spec.group);
    const auto prepare_again = [&](Trial& trial) {
      lab.load(trial.spec);
      verify_trial(lab, trial);
      if (trial.spec.pair && trial.live()) lab.reset(trial.spec);
    };
    if (!measure_together(lab, ready, prepare_again)) continue;
    break_down(lab, ready);
    time_operations(lab, ready);
    return count_executed(lab, ready, activity);
  }
}

}  // namespace twinkern
