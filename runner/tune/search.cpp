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

/// In doublings and halvings.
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
  Search(const std::vector<CaseSpec>& candidates, const Catalogue& catalogue, Site& site,
         Observer& observer)
      : candidates_(candidates),
        catalogue_(catalogue),
        site_(site),
        lab_(site.lab()),
        observer_(observer),
        best_(plan(0)),
        untried_(candidates.size() - 1) {
    std::iota(untried_.begin(), untried_.end(), 1);
    found_.tuning.start = candidates[0].id;
    found_.tuning.candidates = candidates.size();
  }

  Found run(double budget_s) {
    // The twin is no longer on its device. It is compared in the run that follows the searches.
    if (best_.spec.pair) lab_.forget_problem();
    prepare_best();
    note(best_, 1);
    const Stopwatch watch;
    // It stops where one more, as long as the longest so far, would pass the budget.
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
      challenge(index);
      longest_s = std::max(longest_s, one.elapsed_s());
    }
    found_.tuning.search_s = watch.elapsed_s();
    found_.tuning.best = best_.spec.id;
    observer_.note(fmt::format("searched {} of {} settings of {}", found_.tuning.tried.size(),
                               candidates_.size(), found_.tuning.start));
    return std::move(found_);
  }

 private:
  [[nodiscard]] Trial plan(std::size_t index) const {
    Trial trial;
    try {
      trial = plan_trial(candidates_[index], catalogue_, site_.choice());
      seat_trials({&trial}, site_.room());
    } catch (const InputError& error) {  // a pair file's sizes may not work out with this block
      trial.spec = candidates_[index];
      trial.end(Status::skipped, error.what());
    }
    return trial;
  }

  void prepare_best() {
    prepare_trials(lab_, {&best_}, [&](const std::string& activity) {
      observer_.working({0, candidates_.size(), {}, activity});
    });
    if (best_.live()) attempt(best_, [&] { best_batch_ = lab_.warm_up(best_.spec); });
  }

  void note(const Trial& trial, double ratio) {
    Candidate& candidate = found_.tuning.tried.emplace_back(
        Candidate{{{"block", format_dim(trial.spec.setup.block)}}});
    for (const Parameter& parameter :
         find_workload(catalogue_, trial.spec.workload).info().parameters) {
      if (parameter.variant == trial.spec.setup.variant)
        candidate.params[parameter.name] = trial.spec.setup.numbers.at(parameter.name);
    }
    if (trial.live()) candidate.ratio = ratio;
    candidate.reason = trial.result.reason;
    candidate.is_wrong = trial.result.check && !trial.result.check->passed();
  }

  Estimate race(const Trial& trial, std::size_t batch) {
    const std::array<const Trial*, 2> both{&trial, &best_};
    const std::size_t iterations = std::min(batch, best_batch_);
    lab_.forget_time(best_.spec);
    const auto samples = sample_in_rounds(
        {.cases = 2,
         .pairs = {{0, 1}},
         .seed = trial.spec.setup.seed + untried_.size(),
         .sample_s =
             [&](std::size_t i) {
               return lab_.sample(both.at(i)->spec, trial.timer, iterations).iteration_s;
             },
         .out_of_time = [] { return true; }});
    return paired_ratio(samples[0], samples[1]);
  }

  void challenge(std::size_t index) {
    Trial trial = plan(index);
    if (!trial.live()) return note(trial, 0);
    Estimate ratio;
    std::size_t batch = 1;
    const Outcome outcome = attempt(trial, [&] {
      build_trial(lab_, trial);
      // A user's settings are all verified, since a wrong one is worth knowing of even where slow.
      if (trial.spec.pair) verify_trial(lab_, trial);
      // A setting whose answer is in doubt must not win over one whose answer is not.
      if (trial.result.unverified && !best_.result.unverified)
        trial.end(Status::skipped, "not verified: " + *trial.result.unverified);
      if (!trial.live()) return;
      lab_.reset(trial.spec);
      batch = lab_.warm_up(trial.spec);
      ratio = race(trial, batch);
      if (!trial.spec.pair && judge(ratio) == Verdict::faster) verify_trial(lab_, trial);
    });
    note(trial, best_ratio_ * ratio.median);
    if (outcome == Outcome::worker_lost) prepare_best();
    if (!trial.live() || judge(ratio) != Verdict::faster) return;
    best_ = std::move(trial);
    best_batch_ = batch;
    best_ratio_ *= ratio.median;
    found_.best = index;
  }

  const std::vector<CaseSpec>& candidates_;
  const Catalogue& catalogue_;
  Site& site_;
  Lab& lab_;
  Observer& observer_;
  Trial best_;
  std::size_t best_batch_ = 1;
  double best_ratio_ = 1;
  std::vector<std::size_t> untried_;
  Found found_;
};

}  // namespace

Found search(const std::vector<CaseSpec>& candidates, double budget_s, const Catalogue& catalogue,
             Site& site, Observer& observer) {
  return Search(candidates, catalogue, site, observer).run(budget_s);
}

}  // namespace twinkern
