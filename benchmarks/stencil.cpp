// Usage: benchmark_stencil DIR
//
// This holds the stencils to their targets at one step a pass, since fused steps pass the copy
// ceiling and would hide a slow kernel. The results go to DIR.

#include "benchmarks/goal.hpp"
#include "benchmarks/program.hpp"

namespace twinkern {
namespace {

void score_phasefield(Scorecard& card, const Results& results, const std::string& api) {
  const auto found = std::ranges::find_if(results.comparisons, [&](const Comparison& each) {
    return each.a.starts_with("phasefield/tuned/" + api) &&
           each.b.starts_with("phasefield/matched/" + api) && !each.reason;
  });
  if (found == results.comparisons.end())
    return card.add("phasefield in " + api + ": the variants were not compared", "1.5", false);
  const Metrics rates = find_case(results, found->a).metrics.value_or(Metrics());
  card.add(fmt::format("phasefield in {}: tuned at {:.3f} ({:.3f} to {:.3f}) times the speed of "
                       "matched; {:.0f} GFLOP/s and {:.0f} GB/s, {:.3f} of the roofline",
                       api, 1 / found->ratio, 1 / found->high, 1 / found->low, rates.gflop_per_s,
                       rates.gb_per_s, rates.of_ceiling.value_or(0)),
           "1.5 or more", 1 / found->ratio >= 1.5);
}

int score(const Path& folder) {
  const Path study = folder / "study.toml";
  write_file(study, R"(title = "The stencils against their targets"
run = [{ workload = "fdtd", size = 8194, variant = "tuned", block = "128x2", set = { fuse = 1 } },
       { workload = "diffusion", size = 512, variant = "tuned", set = { fuse = 1 } },
       { workload = "phasefield", size = 512, precision = "f32", variant = ["matched", "tuned"] }]
)");
  const Results results = run_for_results({"twinkern", "study", study}, folder);
  std::cout << results.machine.devices.at(0).name << '\n';
  Scorecard card;
  for (const std::string& api : apis_of(results)) {
    score_against_ceiling(card, results, {"fdtd", 0.85}, api);
    score_against_ceiling(card, results, {"diffusion", 0.85}, api);
    score_phasefield(card, results, api);
  }
  return card.exit_status();
}

}  // namespace
}  // namespace twinkern

int main(int argc, char** argv) {
  return twinkern::score_in_folder("benchmark_stencil", argc, argv, twinkern::score);
}
