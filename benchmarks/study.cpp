// Usage: benchmark_study DIR
//
// This measures the time and memory of `twinkern study fdtd-apis`, and writes its results to DIR.
// The compiler caches start empty, since the targets must hold for a first run.

#include <sys/resource.h>

#include "benchmarks/program.hpp"
#include "benchmarks/target.hpp"

namespace twinkern {
namespace {

int score(const Path& folder) {
  const auto [results, seconds] = run_study_afresh("fdtd-apis", folder);

  // The children's peak is the worker's, since its parent holds little more than the results.
  rusage usage{};
  getrusage(RUSAGE_CHILDREN, &usage);
  const double gigabytes = static_cast<double>(usage.ru_maxrss) * 1024e-9;
  const auto ok = std::ranges::count(results.cases, Status::ok, &CaseResult::status);

  std::cout << results.machine.devices.at(0).name << '\n';
  Scorecard card;
  card.add(fmt::format("{} of {} cases verified and timed", ok, results.cases.size()), "all",
           ok == std::ssize(results.cases));
  card.add(fmt::format("the study takes {:.0f} s", seconds), "under 300", seconds < 300);
  card.add(fmt::format("{:.1f} GB of host memory", gigabytes), "under 20", gigabytes < 20);
  return card.exit_status();
}

}  // namespace
}  // namespace twinkern

int main(int argc, char** argv) {
  return twinkern::score_in_folder("benchmark_study", argc, argv, twinkern::score);
}
