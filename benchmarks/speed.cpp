// Usage: benchmark_speed DIR
//
// This holds `twinkern study speed` to its targets, and writes its results to DIR. The compiler
// caches start empty, since the study's time must hold for a first run.

#include <span>

#include "benchmarks/goal.hpp"
#include "benchmarks/program.hpp"

namespace twinkern {
namespace {

/// Each other API is held against the first, since a run compares the cases in that order.
void score_api_gaps(Scorecard& card, const Results& results) {
  const Strings apis = apis_of(results);
  for (const CaseResult& first : results.cases) {
    if (first.api != apis.at(0)) continue;
    for (const std::string& api : std::span(apis).subspan(1)) {
      const auto found = std::ranges::find_if(results.comparisons, [&](const Comparison& each) {
        return each.a == first.id && find_case(results, each.b).api == api && !each.reason;
      });
      const double ratio = found == results.comparisons.end() ? HUGE_VAL : found->ratio;
      card.add(fmt::format("{}: {} takes {:.3f} of the time of {}", first.workload, first.api,
                           ratio, api),
               "within 3%", std::max(ratio, 1 / ratio) <= 1.03);
    }
  }
}

int score(const Path& folder) {
  const auto [results, seconds] = run_study_afresh("speed", folder);
  std::cout << results.machine.devices.at(0).name << '\n';
  Scorecard card;
  card.add(fmt::format("{:.0f} s", seconds), "under 240", seconds < 240);
  for (const std::string& api : apis_of(results)) {
    for (const Goal& goal :
         std::vector<Goal>{{"fdtd", 1.5}, {"diffusion", 1.2}, {"nbody", 0.65}, {"stream", 0.97}})
      score_against_ceiling(card, results, goal, api);
    for (const Goal& goal : std::vector<Goal>{
             {"sgemm", 0.9, "cublas"}, {"fft", 0.9}, {"dot", 0.98}, {"spmv", 1}, {"cg", 1.3}})
      score_against_baseline(card, results, goal, api);
  }
  score_against_baseline(card, results, {"sgemm", 1.25, "clblast"}, "opencl");
  score_api_gaps(card, results);
  return card.exit_status();
}

}  // namespace
}  // namespace twinkern

int main(int argc, char** argv) {
  return twinkern::score_in_folder("benchmark_speed", argc, argv, twinkern::score);
}
