// Usage: benchmark_start DIR
//
// This measures how soon the program answers. The first run of each command is not counted, since
// it fills the caches.

#include "benchmarks/program.hpp"
#include "benchmarks/target.hpp"
#include "core/timing/statistics.hpp"

namespace twinkern {
namespace {

void score_command(Scorecard& card, Strings words, int runs, double limit_s) {
  const std::string title =
      "twinkern " + join({words.begin(), std::ranges::find(words, "-o")}, " ");
  words.insert(words.begin(), programs_folder() / "twinkern");
  std::vector<double> times_s;
  for (int run = 0; run <= runs; ++run) {
    const Stopwatch watch;
    const ProcessResult process = run_process(words);
    if (run > 0) times_s.push_back(watch.elapsed_s());
    if (process.status != 0) throw InputError(title + " failed:\n" + process.err);
  }
  const double median_s = estimate_median(times_s).median;
  card.add(title + ": " + format_seconds(median_s), "under " + format_seconds(limit_s),
           median_s < limit_s);
}

int score(const Path& folder) {
  Scorecard card;
  score_command(card, {"--help"}, 21, 0.05);
  score_command(card, {"list"}, 21, 0.05);
  score_command(card, {"run", "fdtd", "--size", "130", "-o", folder}, 3, 3);
  return card.exit_status();
}

}  // namespace
}  // namespace twinkern

int main(int argc, char** argv) {
  return twinkern::score_in_folder("benchmark_start", argc, argv, twinkern::score);
}
