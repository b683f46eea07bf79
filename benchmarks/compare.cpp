// Usage: benchmark_compare RESULTS RESULTS...
//
// This counts how often `compare` is wrong. The results must be reruns of one command, so that any
// regression between two of them is a false alarm.

#include <algorithm>

#include "benchmarks/target.hpp"
#include "core/analysis/changes.hpp"
#include "core/results/stored_run.hpp"

namespace twinkern {
namespace {

constexpr double threshold = 0.03;

Results slowed(Results results, double factor) {
  for (CaseResult& result : results.cases) {
    if (!result.time) continue;
    Timing& time = *result.time;
    for (double* seconds : {&time.median_s, &time.low_s, &time.high_s}) *seconds *= factor;
    for (double& seconds : time.samples_s) seconds *= factor;
  }
  return results;
}

struct Tally {
  std::size_t pairs = 0;
  std::size_t failed_pairs = 0;
  std::size_t cases = 0;
  std::size_t judged_cases = 0;
  std::size_t slower_cases = 0;
  double largest_ratio = 0;
};

Tally tally(const std::vector<Results>& runs, double factor, JudgedTimes judged_times) {
  Tally sum;
  for (const Results& after : runs) {
    const Results changed = slowed(after, factor);
    for (const Results& before : runs) {
      if (&before == &after) continue;
      const Changes changes = compare_runs(before, changed, threshold, {}, judged_times);
      ++sum.pairs;
      sum.failed_pairs += changes.regressions() > 0 ? 1 : 0;
      sum.slower_cases += changes.count(Regression::slower);
      for (const CaseChange& change : changes.cases) {
        if (!change.ratio) continue;
        ++sum.cases;
        sum.judged_cases += change.not_judged ? 0 : 1;
        sum.largest_ratio = std::max(sum.largest_ratio, change.ratio->median);
      }
    }
  }
  return sum;
}

int score(const std::vector<Results>& runs) {
  const Tally null = tally(runs, 1, JudgedTimes::steady);
  if (null.cases == 0) throw InputError("name two or more results with comparable times");
  Scorecard card;
  card.add(fmt::format("{} of {} pairs of runs fail, with a largest ratio of {:.3f}",
                       null.failed_pairs, null.pairs, null.largest_ratio),
           "at most 1 in 40", 40 * null.failed_pairs <= null.pairs);
  card.add_without_target(fmt::format("{} of {} cases are judged; with --judge-all, {} pairs fail",
                                      null.judged_cases, null.cases,
                                      tally(runs, 1, JudgedTimes::all).failed_pairs));
  for (const double factor : {1.05, 1.2, 2.0, 3.0}) {
    card.add_without_target(
        fmt::format("with the new times multiplied by {}, {} cases fail, and {} with --judge-all",
                    factor, tally(runs, factor, JudgedTimes::steady).slower_cases,
                    tally(runs, factor, JudgedTimes::all).slower_cases));
  }
  return card.exit_status();
}

}  // namespace
}  // namespace twinkern

int main(int argc, char** argv) try {
  std::vector<twinkern::Results> runs;
  for (int i = 1; i < argc; ++i) runs.push_back(twinkern::load_run(argv[i]).results);
  return twinkern::score(runs);
} catch (const std::exception& error) {
  std::cerr << "benchmark_compare: " << error.what() << '\n';
  return 2;
}
