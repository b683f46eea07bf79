#include "runner/execute/run.hpp"

#include <fmt/chrono.h>

#include <algorithm>
#include <ctime>
#include <span>

#include "core/util/version.hpp"
#include "core/verify/missing_comparisons.hpp"
#include "runner/against/earlier_run.hpp"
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

Results make_header(const Job& job, const RunEnvironment& environment,
                    const EarlierRun* earlier_run) {
  Results header;
  header.tool = {tool_version(), tool_commit()};
  header.command = job.command;
  header.started = fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr)));
  header.machine = environment.describe();
  header.study = job.study;
  if (earlier_run != nullptr) header.against = earlier_run->header();
  return header;
}

/// A run without -o finds its folder in the cache by this key.
std::string key_of(const Job& job, const std::vector<CaseSpec>& specs,
                   const RunEnvironment& environment, const EarlierRun* earlier_run) {
  std::string key = job.method ? job.method->name() : "";
  // The earlier results may lie in the cache too, and must not be replaced.
  if (earlier_run != nullptr) key += earlier_run->header().file.hash;
  for (const auto& [name, device] : environment.choice().devices) key += device.name + device.uuid;
  for (const CaseSpec& spec : specs) key += fmt::format("{} {}\n", spec.id, spec.setup.seed);
  return key;
}

/// The runner takes only the cases that the result store lacks, and runs them group by group.
class PendingCaseRunner {
 public:
  PendingCaseRunner(const Catalogue& catalogue, RunEnvironment& environment,
                    const ResultFolder& folder, ResultStore& store, CaseInputs& inputs,
                    const EarlierRun* earlier_run, Observer& observer)
      : catalogue_(catalogue),
        environment_(environment),
        folder_(folder),
        store_(store),
        inputs_(inputs),
        earlier_run_(earlier_run),
        observer_(observer) {}

  void run(std::span<const CaseSpec> specs, bool measures_ceilings) {
    progress_.total = specs.size();
    environment_.worker().waiting = [this] { show(progress_.activity); };
    const std::vector<CaseSpec> pending = select_pending(specs);
    if (pending.empty()) return;
    if (measures_ceilings) {
      show("measuring the peak rates");
      store_.offer_ceilings(environment_.measure_ceilings());
    }
    eta_.start();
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
    progress_.remaining_s = eta_.remaining_s();
    observer_.working(progress_);
  }

  /// Records the cases that cannot run even alone, and returns the cases that remain to be run.
  std::vector<CaseSpec> select_pending(std::span<const CaseSpec> specs) {
    std::vector<CaseSpec> pending;
    for (const CaseSpec& spec : specs) {
      throw_if_interrupted();
      // Earlier kernels run only beside today's.
      const std::optional<EarlierCode>& earlier = spec.compile_settings.earlier;
      if (store_.has(spec.id) || (earlier && !inputs_by_id_.contains(earlier->of))) continue;
      CaseRun case_run = plan_case_run(spec, catalogue_, environment_.choice());
      if (partition_by_memory({&case_run}, environment_.memory_budget()).empty()) {
        store_.add(std::move(case_run.result));
      } else {
        eta_.expect(case_run);
        // The inputs are hashed before any case runs, so that --resume notices a change during the
        // run.
        inputs_by_id_[spec.id] = inputs_.of(case_run);
        pending.push_back(spec);
      }
    }
    progress_.done = specs.size() - pending.size();
    return pending;
  }

  void run_group(std::span<const CaseSpec> specs) {
    std::vector<CaseRun> case_runs =
        stored_case_runs(store_.cases(), specs[0], catalogue_, environment_);
    for (const CaseSpec& spec : specs)
      case_runs.push_back(plan_case_run(spec, catalogue_, environment_.choice()));
    CaseRuns group;
    for (CaseRun& case_run : case_runs) group.push_back(&case_run);
    share_timer(group);
    // Answers are compared with the earliest contender's, whichever command ran it.
    if (case_runs.size() > specs.size())
      std::ranges::stable_sort(group, {},
                               [](const CaseRun* each) { return each->spec.contender_place; });
    for (const CaseRuns& timing_group : partition_by_memory(group, environment_.memory_budget())) {
      record_reference_outputs(group, timing_group);
      run_timing_group(environment_.worker(), timing_group, [&](const std::string& activity) {
        record(timing_group, false);
        show(activity);
      });
      disassemble_together(timing_group);
      record(timing_group, true);
      progress_.activity = specs[0].group;
      progress_.remaining_s = eta_.remaining_s();
      observer_.finished(progress_);
    }
  }

  /// Every case of a pair file is compared with the first case of each contender, even where that
  /// is in another timing group.
  void record_reference_outputs(const CaseRuns& group, const CaseRuns& timing_group) {
    Strings seen;
    for (const CaseRun* case_run : group) {
      if (!case_run->spec.pair || !case_run->live() || case_run->spec.compile_settings.earlier ||
          contains(seen, case_run->spec.code_contender()))
        continue;
      seen.push_back(case_run->spec.code_contender());
      if (std::ranges::count(timing_group, case_run) == 0)
        record_outputs_alone(environment_.worker(), *case_run);
    }
  }

  /// Saves the case runs that have ended. Where `timed` is set, the live ones are saved too.
  void record(const CaseRuns& case_runs, bool timed) {
    for (CaseRun* case_run : case_runs) {
      if (!case_run->is_timed && (timed || !case_run->live())) {
        store_.amend([&](Results& results) {
          take_verification(*std::ranges::find(results.cases, case_run->spec.id, &CaseResult::id),
                            case_run->result);
        });
      }
      if ((case_run->live() && !timed) || store_.has(case_run->spec.id)) continue;
      assess(*case_run, store_.ceilings(case_run->spec.device_key()));
      case_run->result.inputs = inputs_by_id_.at(case_run->spec.id);
      record_kernels(*case_run, folder_);
      if (case_run->spec.compile_settings.earlier)
        store_.amend([&](Results& results) { earlier_run_->review(case_run->result, results); });
      store_.add(case_run->result);
      eta_.finish(*case_run);
      ++progress_.done;
    }
    store_.checkpoint();
  }

  const Catalogue& catalogue_;
  RunEnvironment& environment_;
  const ResultFolder& folder_;
  ResultStore& store_;
  CaseInputs& inputs_;
  const EarlierRun* earlier_run_;  ///< The earlier run is null without --against.
  Observer& observer_;
  std::map<std::string, std::vector<SuppliedFile>> inputs_by_id_;
  Eta eta_;
  Progress progress_;
};

}  // namespace

int RunOutcome::exit_status() const {
  if (signal != 0) return 128 + signal;
  const auto any = [&](Status status) {
    return std::ranges::count(results.cases, status, &CaseResult::status) > 0;
  };
  const AgainstOutcome against =
      results.against ? results.against->outcome : AgainstOutcome::passed;
  if (any(Status::failed) || against == AgainstOutcome::regressed) return 1;
  if (std::ranges::any_of(results.cases, &CaseResult::time_withheld)) return not_compared_status;
  if (!any(Status::ok)) return 2;
  if (against == AgainstOutcome::not_compared) return not_compared_status;
  return missing_comparisons(results.cases).empty() ? 0 : not_compared_status;
}

RunOutcome run_job(const Job& job, const Catalogue& catalogue, Observer& observer) {
  validate_requests(job.requests, catalogue);
  const std::unique_ptr<EarlierRun> earlier_run =
      job.against ? std::make_unique<EarlierRun>(*job.against, job.requests.at(0).workload,
                                                 job.output, catalogue)
                  : nullptr;
  RunEnvironment environment(job.requests, catalogue, observer, job.ranks);
  std::vector<CaseSpec> specs =
      expand_cases(job.requests, catalogue, environment.choice().hardware());
  // Some faults of the input show only in a plan, and must be reported before any change on disk.
  for (const CaseSpec& spec : specs) {
    if (spec.pair || !spec.setup.words.empty())
      plan_case_run(spec, catalogue, environment.choice());
  }
  environment.try_all_compile_settings(specs);
  if (earlier_run) specs = earlier_run->with_earlier_cases(specs, environment.choice());
  const ResultFolder folder(job.output, key_of(job, specs, environment, earlier_run.get()));
  if (job.method) specs = job.method->choose_cases(std::move(specs), environment, observer);
  ResultStore store(folder, make_header(job, environment, earlier_run.get()), specs);
  CaseInputs inputs(catalogue);
  std::optional<Results> earlier = job.resume ? folder.load() : std::nullopt;
  if (earlier) {
    store.resume(std::move(*earlier), specs, inputs);
  } else if (job.resume) {
    observer.note("there is nothing to resume in " + folder.path().string() + "; starting anew");
  }
  for (const std::string& note : folder.set_aside(job.resume)) observer.note(note);
  catch_interrupts();
  int signal = 0;
  try {
    PendingCaseRunner(catalogue, environment, folder, store, inputs, earlier_run.get(), observer)
        .run(specs, job.measures_ceilings);
    environment.worker().waiting = [] {};
    if (job.method) {
      store.amend([&](Results& results) {
        job.method->conclude(results, {catalogue, environment, folder, observer});
      });
    }
  } catch (const Interrupted& interrupted) {
    signal = interrupted.signal;
  }
  return {store.close(signal == 0), folder.path(), signal};
}

}  // namespace twinkern
