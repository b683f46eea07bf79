// Pinned transfers against their target: benchmark_transfer DIR

#include "benchmarks/program.hpp"
#include "benchmarks/target.hpp"

namespace twinkern {
namespace {

void score_transfer(Scorecard& card, const Results& results, const std::string& direction) {
  const auto found = std::ranges::find_if(results.comparisons, [&](const Comparison& each) {
    return each.a.starts_with("transfer/pinned/cuda/direction=" + direction) && !each.reason;
  });
  const Comparison speed =
      found == results.comparisons.end() ? Comparison{"", "", 0, 0, 0} : *found;
  card.add(fmt::format("pinned transfer {} the device: OpenCL at {:.3f} ({:.3f} to {:.3f}) of CUDA",
                       direction, speed.ratio, speed.low, speed.high),
           "0.95 or more", speed.ratio >= 0.95);
}

int score(const Path& folder) {
  const Results results = run_for_results({"twinkern", "run", "transfer", "--variant", "pinned",
                                           "--size", "1Gi", "--set", "direction=to,from"},
                                          folder);
  std::cout << results.machine.devices.at(0).name << '\n';
  Scorecard card;
  for (const char* direction : {"to", "from"}) score_transfer(card, results, direction);
  return card.exit_status();
}

}  // namespace
}  // namespace twinkern

int main(int argc, char** argv) {
  return twinkern::score_in_folder("benchmark_transfer", argc, argv, twinkern::score);
}
