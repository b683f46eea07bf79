// SGEMM, N-body, FFT, triad and pinned transfers against their targets: benchmark_dense DIR
//
// All figures come from one run, whose results go to DIR.

#include "benchmarks/goal.hpp"
#include "benchmarks/program.hpp"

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
  const Path study = folder / "study.toml";
  write_file(study, R"(title = "The dense and memory workloads against their targets"
run = [{ workload = "sgemm", size = 8192, variant = ["tuned", "cublas", "clblast"] },
       { workload = "nbody", size = "1Mi", variant = "tuned" },
       { workload = "fft", size = 4096, set = { batch = 32768 }, variant = ["tuned", "cufft"] },
       { workload = "stream", size = "128Mi", set = { op = "triad" }, variant = "tuned" },
       { workload = "transfer", size = "1Gi", set = { direction = ["to", "from"] }, variant = "pinned" }]
)");
  const Results results = run_for_results({"twinkern", "study", study}, folder);
  std::cout << results.machine.devices.at(0).name << '\n';
  Scorecard card;
  for (const char* api : {"cuda", "opencl"}) {
    score_against_baseline(card, results, {"sgemm", 0.85, "cublas"}, api);
    score_against_ceiling(card, results, {"nbody", 0.65}, api);
    score_against_baseline(card, results, {"fft", 0.85}, api);
    score_against_ceiling(card, results, {"stream", 0.97}, api);
  }
  score_against_baseline(card, results, {"sgemm", 1.25, "clblast"}, "opencl");
  for (const char* direction : {"to", "from"}) score_transfer(card, results, direction);
  return card.exit_status();
}

}  // namespace
}  // namespace twinkern

int main(int argc, char** argv) {
  return twinkern::score_in_folder("benchmark_dense", argc, argv, twinkern::score);
}
