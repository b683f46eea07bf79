#include "runner/execute/run.hpp"

#include <fmt/chrono.h>

#include <algorithm>
#include <ctime>
#include <span>

#include "core/util/version.hpp"
#include "core/verify/missing_comparisons.hpp"
#include "runner/execute/eta.hpp"
#include "runner/execute/run_environment.hpp"
#include "runner/execute/stored_case_runs.hpp"
#include "runner/execute/timing_group.hpp"
#include "runner/plan/cases.hpp"
#include "runner/store/kernel_records.hpp"
#include "runner/store/result_store.hpp"
#include "runner/worker/interrupt.hpp"

namespace twinkern {
namespace {

Results make_header(const Job& job, const Site& site) {
  Results header;
  header.tool = {tool_version(), tool_commit()};
  header.command = job.command;
  header.started = fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr)));
  header.machine = site.describe();
  header.study = job.study;
  return header;
}

/// What finds the folder of a run without -o.
std::string key_of(const Job& job, const std::vector<CaseSpec>& specs, const Site& site) {
  std::string key = job.method ? job.method->name() : "";
  for (const auto& [api, device] : site.choice().devices) key += device.name + device.uuid;
  for (const CaseSpec& spec : specs) key += fmt::format("{} {}\n", spec.id, spec.setup.seed);
  return key;
}

/// Takes the cases that the ledger lacks through their sittings, group by group.
class Sweep {
 public:
  Sweep(const Catalogue& catalogue, Site& site, const ResultFolder& folder, Ledger& ledger,
        CaseInputs& inputs, Observer& observer)
      : catalogue_(catalogue),
        site_(site),
        folder_(folder),
        ledger_(ledger),
        inputs_(inputs),
        observer_(observer) {}

  void run(std::span<const CaseSpec> specs, bool measures_ceilings) {
    progress_.total = specs.size();
    site_.lab().waiting = [this] { show(progress_.activity); };
    const std::vector<CaseSpec> pending = screen(specs);
    if (pending.empty()) return;
    if (measures_ceilings) {
      show("measuring the ceilings");
      ledger_.offer_ceilings(site_.measure_ceilings());
    }
    forecast_.start();
    for (auto first = pending.begin(); first != pending.end();) {
      const auto last = std::find_if(
          first, pending.end(), [&](const CaseSpec& spec) { return spec.group != first->group; });
      run_group({first, last});
      first = last;
    }
  }

 private:
  void show(const std::string& activity) {
    progress_.activity = activity;
    progress_.remaining_s = forecast_.remaining_s();
    observer_.working(progress_);
  }

  /// Records the cases that cannot run even alone, and gives those that remain to be run.
  std::vector<CaseSpec> screen(std::span<const CaseSpec> specs) {
    std::vector<CaseSpec> pending;
    for (const CaseSpec& spec : specs) {
      throw_if_interrupted();
      if (ledger_.has(spec.id)) continue;
      Trial trial = plan_trial(spec, catalogue_, site_.choice());
      if (seat_trials({&trial}, site_.room()).empty()) {
        ledger_.add(std::move(trial.result));
      } else {
        forecast_.expect(trial);
        // They are taken before any case runs, so that a change during the run is a change.
        inputs_by_id_[spec.id] = inputs_.of(trial);
        pending.push_back(spec);
      }
    }
    progress_.done = specs.size() - pending.size();
    return pending;
  }

  void run_group(std::span<const CaseSpec> specs) {
    std::vector<Trial> trials = stored_trials(ledger_.cases(), specs[0], catalogue_, site_);
    for (const CaseSpec& spec : specs)
      trials.push_back(plan_trial(spec, catalogue_, site_.choice()));
    Trials group;
    for (Trial& trial : trials) group.push_back(&trial);
    for (const Trials& sitting : seat_trials(group, site_.room())) {
      rehearse_firsts(group, sitting);
      run_sitting(site_.lab(), sitting, [&](const std::string& activity) {
        record(sitting, false);
        show(activity);
      });
      record(sitting, true);
      progress_.activity = specs[0].group;
      progress_.remaining_s = forecast_.remaining_s();
      observer_.finished(progress_);
    }
  }

  /// Every case of a pair file is compared with the first in each language, wherever those sit.
  void rehearse_firsts(const Trials& group, const Trials& sitting) {
    Strings seen;
    for (const Trial* trial : group) {
      if (!trial->spec.pair || !trial->live() || contains(seen, trial->spec.code_api())) continue;
      seen.push_back(trial->spec.code_api());
      if (std::ranges::count(sitting, trial) == 0) rehearse_apart(site_.lab(), *trial);
    }
  }

  /// Saves the trials that have ended; once `timed`, the live ones too.
  void record(const Trials& trials, bool timed) {
    for (Trial* trial : trials) {
      if (!trial->is_timed && (timed || !trial->live())) {
        ledger_.amend([&](Results& results) {
          take_verification(*std::ranges::find(results.cases, trial->spec.id, &CaseResult::id),
                            trial->result);
        });
      }
      if ((trial->live() && !timed) || ledger_.has(trial->spec.id)) continue;
      assess(*trial, ledger_.ceilings(trial->spec.api));
      record_kernels(*trial, folder_);
      trial->result.inputs = inputs_by_id_.at(trial->spec.id);
      ledger_.add(trial->result);
      forecast_.finish(*trial);
      ++progress_.done;
    }
    ledger_.checkpoint();
  }

  const Catalogue& catalogue_;
  Site& site_;
  const ResultFolder& folder_;
  Ledger& ledger_;
  CaseInputs& inputs_;
  Observer& observer_;
  std::map<std::string, std::vector<SuppliedFile>> inputs_by_id_;
  Forecast forecast_;
  Progress progress_;
};

}  // namespace

int RunOutcome::exit_status() const {
  if (signal != 0) return 128 + signal;
  const auto any = [&](Status status) {
    return std::ranges::count(results.cases, status, &CaseResult::status) > 0;
  };
  if (any(Status::failed)) return 1;
  if (!any(Status::ok)) return 2;
  return missing_comparisons(results.cases).empty() ? 0 : not_compared_status;
}

RunOutcome run_job(const Job& job, const Catalogue& catalogue, Observer& observer) {
  validate_requests(job.requests, catalogue);
  Site site(job.requests, observer, job.ranks);
  std::vector<CaseSpec> specs = expand_cases(job.requests, catalogue, site.choice().all_gpus());
  // Some faults of the input show only in a plan, and must precede any change on disk.
  for (const CaseSpec& spec : specs) {
    if (spec.pair || !spec.setup.words.empty()) plan_trial(spec, catalogue, site.choice());
  }
  site.try_recipes(specs);
  const ResultFolder folder(job.output, key_of(job, specs, site));
  if (job.method) specs = job.method->choose_cases(std::move(specs), site, observer);
  Ledger ledger(folder, make_header(job, site), specs);
  CaseInputs inputs(catalogue);
  std::optional<Results> earlier = job.resume ? folder.load() : std::nullopt;
  if (earlier) {
    ledger.resume(std::move(*earlier), specs, inputs);
  } else if (job.resume) {
    observer.note("there is nothing to resume in " + folder.path().string() + "; starting anew");
  }
  for (const std::string& note : folder.set_aside(job.resume)) observer.note(note);
  catch_interrupts();
  int signal = 0;
  try {
    Sweep(catalogue, site, folder, ledger, inputs, observer).run(specs, job.measures_ceilings);
  } catch (const Interrupted& interrupted) {
    signal = interrupted.signal;
  }
  if (job.method && signal == 0)
    ledger.amend([&](Results& results) { job.method->conclude(results, folder.path()); });
  return {ledger.close(signal == 0), folder.path(), signal};
}

}  // namespace twinkern
