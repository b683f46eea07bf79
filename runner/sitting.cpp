#include "runner/sitting.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "runner/measurement.hpp"

namespace twinkern {
namespace {

Trials live_ones(Trials trials) {
  std::erase_if(trials, [](const Trial* trial) { return !trial->live(); });
  return trials;
}

void verify(Lab& lab, Trial& trial) {
  const std::optional<Check> check = trial.result.check = lab.verify(trial.spec);
  if (!check || check->passed()) return;
  trial.end(Status::failed, fmt::format("wrong answer: {} (error {:.3g}, tolerance {:.3g})",
                                        check->worst, check->error, check->tolerance));
}

/// The reference belongs to no one case, so its failure is that of all.
bool pose(Lab& lab, const Trials& trials) {
  Trial& first = *trials[0];
  if (attempt(first, [&] { lab.pose(first.spec); }) == Outcome::done) return true;
  const std::string reason = "in the reference: " + first.result.reason.value_or("");
  for (Trial* trial : trials) trial->end(first.result.status, reason);
  return false;
}

/// False where the worker was lost on the way.
bool prepare_once(Lab& lab, const Trials& trials, const Activity& activity) {
  activity("reference for " + trials[0]->spec.group);
  if (!pose(lab, trials)) return true;
  for (Trial* trial : trials) {
    const Outcome outcome = attempt(*trial, [&] {
      activity("building " + trial->spec.id);
      lab.open(trial->device);
      trial->built = lab.build(trial->spec);
      activity("verifying " + trial->spec.id);
      verify(lab, *trial);
    });
    if (outcome == Outcome::worker_lost) return false;
  }
  const Trials survivors = live_ones(trials);
  if (survivors.size() == trials.size()) return true;
  // Buffers are shared, and a wrong kernel may have left NaN in them.
  return std::ranges::all_of(survivors, [&](Trial* trial) {
    return attempt(*trial, [&] { lab.reset(trial->spec); }) != Outcome::worker_lost;
  });
}

}  // namespace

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
    const Trials ready = live_ones(trials);
    if (ready.empty()) return;
    activity("timing " + ready[0]->spec.group);
    const auto prepare_again = [&](Trial& trial) {
      lab.build(trial.spec);
      verify(lab, trial);
    };
    if (measure_together(lab, ready, prepare_again)) return;
  }
}

}  // namespace twinkern
