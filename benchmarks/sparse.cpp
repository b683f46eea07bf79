// Usage: benchmark_sparse DIR BCSSTK18.mtx
//
// This holds CG against NVIDIA's libraries on a small matrix, which `twinkern study speed` lacks.
// The results go to DIR.

#include "benchmarks/goal.hpp"
#include "benchmarks/program.hpp"

namespace twinkern {
namespace {

int score(const Path& folder, const Path& bcsstk18) {
  const Path study = folder / "study.toml";
  write_file(study, fmt::format(R"(title = "The tuned CG against NVIDIA's libraries"
run = [{{ workload = "cg", matrix = '{}', variant = ["tuned", "cusparse"] }}]
)",
                                bcsstk18.string()));
  const Results results = run_for_results({"twinkern", "study", study}, folder);
  std::cout << results.machine.devices.at(0).name << '\n';
  Scorecard card;
  for (const std::string& api : apis_of(results))
    score_against_baseline(card, results, {"cg", 2}, api);
  return card.exit_status();
}

}  // namespace
}  // namespace twinkern

int main(int argc, char** argv) {
  return twinkern::score_on_input("benchmark_sparse", "the matrix bcsstk18", argc, argv,
                                  twinkern::score);
}
