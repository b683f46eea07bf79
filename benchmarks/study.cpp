// The time, memory and speed of `twinkern study fdtd-apis`: benchmark_study DIR
//
// No compiler cache helps it. The results go to DIR, with the report as report.md.

#include <sys/resource.h>

#include "benchmarks/program.hpp"
#include "benchmarks/target.hpp"
#include "core/host.hpp"

namespace twinkern {
namespace {

int score(const Path& folder) {
  const TempFolder cache;
  const Stopwatch watch;
  const Results results = run_for_results(
      {"TWINKERN_CACHE=" + cache.path().string(),
       "CUDA_CACHE_PATH=" + (cache.path() / "driver").string(), "twinkern", "study", "fdtd-apis"},
      folder);
  const double seconds = watch.elapsed_s();

  // This is the largest process, the worker. Its parent holds little more than the results.
  rusage usage{};
  getrusage(RUSAGE_CHILDREN, &usage);
  const double gigabytes = static_cast<double>(usage.ru_maxrss) * 1024e-9;
  const auto ok = std::ranges::count(results.cases, Status::ok, &CaseResult::status);

  std::cout << results.machine.devices.at(0).name << '\n';
  Scorecard card;
  card.add(fmt::format("{} of {} cases verified and timed", ok, results.cases.size()), "all",
           ok == std::ssize(results.cases));
  card.add(fmt::format("{:.0f} s", seconds), "under 180", seconds < 180);
  card.add(fmt::format("{:.1f} GB of host memory", gigabytes), "under 20", gigabytes < 20);
  for (const std::string api : {"cuda", "opencl"}) {
    const auto tuned = std::ranges::find(
        results.cases, "fdtd/tuned/" + api + "/size=8194/precision=f64", &CaseResult::id);
    const Metrics metrics =
        tuned == results.cases.end() ? Metrics() : tuned->metrics.value_or(Metrics());
    const double share = metrics.gb_per_s / results.machine.ceilings.at(api).copy_gb_per_s;
    card.add(fmt::format("tuned at 8194 in {}: {:.0f} GB/s, {:.3f} of the copy ceiling", api,
                         metrics.gb_per_s, share),
             "0.85 or more", share >= 0.85);
  }
  return card.exit_status();
}

}  // namespace
}  // namespace twinkern

int main(int argc, char** argv) {
  return twinkern::score_in_folder("benchmark_study", argc, argv, twinkern::score);
}
