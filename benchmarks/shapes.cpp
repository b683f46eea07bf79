// Usage: benchmark_shapes DIR MATRICES
//
// This holds `twinkern study speed-shapes` to its targets, and writes its results to DIR. It adds
// SpMV on the real matrices in the folder MATRICES, which a built-in study cannot carry.

#include "benchmarks/goal.hpp"
#include "benchmarks/program.hpp"
#include "core/util/embedded.hpp"

namespace twinkern {
namespace {

/// The targets of a workload's variant are speeds over that of the fastest library.
struct Family {
  std::string workload;
  std::string variant;
  double least_mean;
  double least;
};

void score_family(Scorecard& card, const Results& results, const Family& family,
                  const std::string& api) {
  double logs = 0;
  double count = 0;
  for (const CaseResult& ours : results.cases) {
    if (ours.workload != family.workload || ours.variant != family.variant || ours.api != api)
      continue;
    const Comparison* const comparison = hardest_comparison(
        results,
        [&](const CaseResult& each, const CaseResult& /*baseline*/) { return each.id == ours.id; });
    const double speed = comparison == nullptr ? 0 : 1 / comparison->ratio;
    card.add(fmt::format("{}: {:.3f} times the library's speed", ours.id, speed),
             fmt::format("{} or more", family.least), speed >= family.least);
    logs += std::log(speed);
    ++count;
    if (family.variant != "tensor" || comparison == nullptr) continue;
    const double errors =
        ours.verification.value_or(Verification{HUGE_VAL}).error /
        find_case(results, comparison->b).verification.value_or(Verification()).error;
    card.add(fmt::format("{}: {:.2f} times the library's error", ours.id, errors), "2 at most",
             errors <= 2);
  }
  const double mean = std::exp(logs / count);
  card.add(fmt::format("{} {} in {}: a geometric mean of {:.3f}", family.variant, family.workload,
                       api, mean),
           fmt::format("{} or more", family.least_mean), mean >= family.least_mean);
}

void score_h200(Scorecard& card, const Results& results, const std::string& api) {
  score_against_ceiling(card, results, {"diffusion", 2.1}, api);
  const auto found = std::ranges::find_if(results.cases, [&](const CaseResult& each) {
    return each.workload == "phasefield" && each.api == api && each.time;
  });
  const double time_ms =
      found == results.cases.end() ? HUGE_VAL : 1e3 * found->time.value_or(Timing()).median_s;
  card.add(fmt::format("phasefield in {}: {:.3f} ms", api, time_ms), "0.83 at most",
           time_ms <= 0.83);
}

int score(const Path& folder, const Path& matrices) {
  const Path study = folder / "study.toml";
  write_file(study, embedded_file("studies/speed-shapes.toml") + fmt::format(R"(
[[run]]
workload = "spmv"
variant = ["tuned", "cusparse-csr", "cusparse-sell"]
matrix = '{}'
)",
                                                                             matrices.string()));
  const Results results = run_for_results({"twinkern", "study", study, "--budget", "0.25"}, folder);
  const std::string& name = results.machine.devices.at(0).name;
  std::cout << name << '\n';
  Scorecard card;
  for (const std::string& api : apis_of(results)) {
    for (const Family& family : std::vector<Family>{{"sgemm", "tuned", 0.95, 0.85},
                                                    {"sgemm", "tensor", 1.3, 1.3},
                                                    {"fft", "tuned", 0.95, 0.95},
                                                    {"spmv", "tuned", 1.1, 0.9},
                                                    {"cg", "tuned", 1.6, 1.6}})
      score_family(card, results, family, api);
    score_against_ceiling(card, results, {"nbody", 0.72}, api);
    if (name.find("H200") != std::string::npos) score_h200(card, results, api);
  }
  score_api_gaps(card, results);
  return card.exit_status();
}

}  // namespace
}  // namespace twinkern

int main(int argc, char** argv) {
  return twinkern::score_on_input("benchmark_shapes", "a folder of matrices", argc, argv,
                                  twinkern::score);
}
