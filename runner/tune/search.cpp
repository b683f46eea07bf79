#include "runner/tune/search.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "core/system/host.hpp"
#include "core/timing/rounds.hpp"
#include "runner/execute/timing_group.hpp"

namespace twinkern {
namespace {

/// The distance is counted in doublings and halvings.
double distance(const Setup& a, const Setup& b) {
  const auto apart = [](auto x, auto y) {
    return std::abs(
        std::log2(std::max(static_cast<double>(x), 0.5) / std::max(static_cast<double>(y), 0.5)));
  };
  double sum = 0;
  for (std::size_t axis = 0; axis < a.block.size(); ++axis)
    sum += apart(a.block.at(axis), b.block.at(axis));
  for (const auto& [name, value] : a.numbers) sum += apart(value, b.numbers.at(name));
  return sum;
}

class Search {
 public:
  Search(const std::vector<CaseSpec>& candidates, const Catalogue& catalogue,
         RunEnvironment& environment, Observer& observer)
      : candidates_(candidates),
        catalogue_(catalogue),
        environment_(environment),
        worker_(environment.worker()),
        observer_(observer),
        best_(plan(0)),
        untried_(candidates.size() - 1) {
    std::iota(untried_.begin(), untried_.end(), 1);
    found_.tuning.start = candidates[0].id;
    found_.tuning.candidates = candidates.size();
  }

  SearchResult run(double budget_s) {
    // The case's twin is no longer on its device, so the two are compared in the run that follows
    // the searches.
    if (best_.spec.pair) worker_.ask(protocol::ForgetProblem{});
    prepare_best();
    note(best_, 1);
    const Stopwatch watch;
    // The search stops where one more candidate, as slow as the slowest so far, would exceed the
    // budget.
    for (double longest_s = 0;
         best_.live() && !untried_.empty() && watch.elapsed_s() + longest_s < budget_s;) {
      const Stopwatch one;
      const auto nearest = std::ranges::min_element(untried_, {}, [&](std::size_t index) {
        return distance(candidates_[index].setup, best_.spec.setup);
      });
      const std::size_t index = *nearest;
      untried_.erase(nearest);
      observer_.working({found_.tuning.tried.size(), candidates_.size(),
                         budget_s - watch.elapsed_s(), "trying " + candidates_[index].id});
      try_candidate(index);
      longest_s = std::max(longest_s, one.elapsed_s());
    }
    found_.tuning.search_s = watch.elapsed_s();
    found_.tuning.best = best_.spec.id;
    observer_.note(fmt::format("searched {} of {} settings of {}", found_.tuning.tried.size(),
                               candidates_.size(), found_.tuning.start));
    return std::move(found_);
  }

 private:
  [[nodiscard]] CaseRun plan(std::size_t index) const {
    CaseRun case_run;
    try {
      case_run = plan_case_run(candidates_[index], catalogue_, environment_.choice());
      partition_by_memory({&case_run}, environment_.memory_budget());
    } catch (const InputError& error) {
      // The sizes of a pair file may be invalid with this block.
      case_run.spec = candidates_[index];
      case_run.end(Status::skipped, error.what());
    }
    return case_run;
  }

  void prepare_best() {
    prepare_cases(worker_, {&best_}, [&](const std::string& activity) {
      observer_.working({0, candidates_.size(), {}, activity});
    });
    if (best_.live()) attempt(best_, [&] { best_batch_ = worker_.warm_up(best_.spec); });
  }

  void note(const CaseRun& case_run, double ratio) {
    Candidate& candidate = found_.tuning.tried.emplace_back(
        Candidate{{{"block", format_dim(case_run.spec.setup.block)}}});
    for (const Parameter& parameter :
         find_workload(catalogue_, case_run.spec.workload).info().parameters) {
      if (parameter.variant == case_run.spec.setup.variant)
        candidate.params[parameter.name] = case_run.spec.setup.numbers.at(parameter.name);
    }
    if (case_run.live()) candidate.ratio = ratio;
    candidate.reason = case_run.result.reason;
    candidate.is_wrong = case_run.result.verification && !case_run.result.verification->passed();
  }

  Estimate ratio_to_best(const CaseRun& case_run, std::size_t batch) {
    const std::array<const CaseRun*, 2> both{&case_run, &best_};
    const std::size_t iterations = std::min(batch, best_batch_);
    worker_.forget_time(best_.spec);
    const auto samples = sample_in_rounds(
        {.cases = 2,
         .pairs = {{0, 1}},
         .seed = case_run.spec.setup.seed + untried_.size(),
         .sample_s =
             [&](std::size_t i) {
               return worker_.sample(both.at(i)->spec, case_run.timer, iterations).iteration_s;
             },
         .out_of_time = [] { return true; }});
    worker_.ask(protocol::RequireQuietSpell{{{}, case_run.device}});
    return paired_ratio(samples[0], samples[1]);
  }

  void try_candidate(std::size_t index) {
    CaseRun case_run = plan(index);
    if (!case_run.live()) return note(case_run, 0);
    Estimate ratio;
    std::size_t batch = 1;
    const Outcome outcome = attempt(case_run, [&] {
      build_case(worker_, case_run);
      // Every setting of a pair file is verified, since its user wants to know of a wrong one even
      // where it is slow.
      if (case_run.spec.pair) verify_case(worker_, case_run);
      // A setting that could not be verified must not win over one that was.
      if (case_run.result.unverified && !best_.result.unverified)
        case_run.end(Status::skipped, "not verified: " + *case_run.result.unverified);
      if (!case_run.live()) return;
      worker_.ask(case_run.spec, protocol::ResetCase{});
      batch = worker_.warm_up(case_run.spec);
      ratio = ratio_to_best(case_run, batch);
      if (!case_run.spec.pair && judge(ratio) == Verdict::faster) verify_case(worker_, case_run);
    });
    note(case_run, best_ratio_ * ratio.median);
    if (outcome == Outcome::worker_lost) prepare_best();
    if (!case_run.live() || judge(ratio) != Verdict::faster) return;
    best_ = std::move(case_run);
    best_batch_ = batch;
    best_ratio_ *= ratio.median;
    found_.best = index;
  }

  const std::vector<CaseSpec>& candidates_;
  const Catalogue& catalogue_;
  RunEnvironment& environment_;
  WorkerClient& worker_;
  Observer& observer_;
  CaseRun best_;
  std::size_t best_batch_ = 1;
  double best_ratio_ = 1;
  std::vector<std::size_t> untried_;
  SearchResult found_;
};

}  // namespace

SearchResult search(const std::vector<CaseSpec>& candidates, double budget_s,
                    const Catalogue& catalogue, RunEnvironment& environment, Observer& observer) {
  return Search(candidates, catalogue, environment, observer).run(budget_s);
}

}  // namespace twinkern
