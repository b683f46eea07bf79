// The tuned sparse kernels against NVIDIA's libraries, in f64: benchmark_sparse DIR BCSSTK18.mtx
//
// Each figure comes from cases that were sampled side by side. The results go to DIR.

#include "benchmarks/program.hpp"
#include "benchmarks/target.hpp"

namespace twinkern {
namespace {

struct Goal {
  std::string group;
  double least;
};

void score(Scorecard& card, const Results& results, const Goal& goal, const std::string& api) {
  const Comparison* hardest = nullptr;
  for (const Comparison& each : results.comparisons) {
    const CaseResult& ours = find_case(results, each.a);
    if (ours.api != api || !ours.group.starts_with(goal.group) ||
        !is_baseline(find_case(results, each.b).api) || each.reason)
      continue;
    if (hardest == nullptr || each.ratio > hardest->ratio) hardest = &each;
  }
  const std::string target = fmt::format("{} or more", goal.least);
  if (hardest == nullptr) return card.add(goal.group + ": no baseline ran", target, false);
  card.add(fmt::format("{} in {}: {:.3f} ({:.3f} to {:.3f}) times the speed of {}", goal.group, api,
                       1 / hardest->ratio, 1 / hardest->high, 1 / hardest->low,
                       find_case(results, hardest->b).variant),
           target, 1 / hardest->ratio >= goal.least);
}

int score(const Path& folder, const Path& bcsstk18) {
  const Path study = folder / "study.toml";
  write_file(study, fmt::format(R"(title = "The tuned sparse kernels against NVIDIA's libraries"
run = [{{ workload = "dot", size = "128Mi", variant = ["tuned", "cublas"] }},
       {{ workload = "spmv", matrix = ["laplace3d:200", "powerlaw:2Mi"], variant = ["tuned", "cusparse-csr", "cusparse-sell"] }},
       {{ workload = "cg", matrix = ["laplace3d:200", '{}'], variant = ["tuned", "cusparse"] }}]
)",
                                relative(bcsstk18, folder).string()));
  const Results results = run_for_results({"twinkern", "study", study}, folder);
  std::cout << results.machine.devices.at(0).name << '\n';
  Scorecard card;
  for (const Goal& goal : std::vector<Goal>{{"dot", 0.98},
                                            {"spmv/matrix=laplace3d:200", 1},
                                            {"spmv/matrix=powerlaw", 0.8},
                                            {"cg/matrix=laplace3d:200", 1.3},
                                            {"cg/matrix=bcsstk18", 2}}) {
    for (const char* api : {"cuda", "opencl"}) score(card, results, goal, api);
  }
  return card.exit_status();
}

}  // namespace
}  // namespace twinkern

int main(int argc, char** argv) try {
  if (argc != 3)
    throw twinkern::InputError("name a folder for the results, and the matrix bcsstk18");
  return twinkern::score(argv[1], argv[2]);
} catch (const std::exception& error) {
  std::cerr << "benchmark_sparse: " << error.what() << '\n';
  return 2;
}
