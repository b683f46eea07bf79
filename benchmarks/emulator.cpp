// Usage: benchmark_emulator DIR
//
// This measures the instructions that the emulator runs in a second on one core, and writes each
// run's results to a folder in DIR. The count is that of `--executed`: one for each thread that
// comes to an instruction.

#include "benchmarks/program.hpp"
#include "benchmarks/target.hpp"

namespace twinkern {
namespace {

void score_workload(Scorecard& card, const Path& folder, const std::string& workload,
                    const std::string& size) {
  const Results results = run_for_results(
      {"OMP_NUM_THREADS=1", "twinkern", "run", workload, "--variant", "matched", "--size", size,
       "--api", "cuda", "--cuda-device", "emulator", "--executed", "--no-ceilings"},
      folder / workload);
  for (const CaseResult& result : results.cases) {
    if (!result.time || !result.execution)
      throw InputError(result.id + " was not timed and counted");
    const double millions =
        static_cast<double>(result.execution->total.instructions) / result.time->median_s * 1e-6;
    card.add(fmt::format("{}: {:.0f} million instructions a second", result.id, millions), "1000",
             millions >= 1000);
  }
}

int score(const Path& folder) {
  std::cout << host_cpu() << '\n';
  Scorecard card;
  score_workload(card, folder, "fdtd", "1026");
  score_workload(card, folder, "sgemm", "256");
  return card.exit_status();
}

}  // namespace
}  // namespace twinkern

int main(int argc, char** argv) {
  return twinkern::score_in_folder("benchmark_emulator", argc, argv, twinkern::score);
}
