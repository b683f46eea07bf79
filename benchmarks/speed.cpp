// Usage: benchmark_speed DIR
//
// This holds `twinkern study speed` to its targets, and writes its results to DIR. The compiler
// caches start empty, since the study's time must hold for a first run.

#include "benchmarks/goal.hpp"
#include "benchmarks/program.hpp"

namespace twinkern {
namespace {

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
