#include "benchmarks/fairness/parts.hpp"
#include "benchmarks/program.hpp"

namespace twinkern {
namespace {

/// Every launch writes the same output, so one more of them changes the time and not the answer.
void write_pair(const Path& folder, int launches) {
  write_file(folder / "scale.cu", R"(__global__ void scale(float* y, const float* x, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = 2 * x[i];
}
)");
  write_file(folder / "scale.cl",
             R"(__kernel void scale(__global float* y, __global const float* x, int n) {
  const int i = get_global_id(0);
  if (i < n) y[i] = 2 * x[i];
}
)");
  write_file(folder / "scale.toml", fmt::format(R"(cuda = "scale.cu"
opencl = "scale.cl"
kernel = "scale"
threads = ["n"]
repeat = {}
params = {{ n = 1048576 }}
args = [
  {{ name = "y", type = "f32", count = "n", output = true }},
  {{ name = "x", type = "f32", count = "n" }},
  {{ name = "n", type = "i32", value = "n" }},
]
)",
                                                launches));
}

/// The runs take the APIs in turn, so that a failure in one cannot cover for the other.
int count_gate_failures(const Path& folder) {
  int failures = 0;
  for (int run = 0; run < fairness_runs; ++run) {
    const ProcessResult process =
        run_process({programs_folder() / "twinkern", "run", folder / "scale.toml", "--api",
                     run % 2 == 0 ? "cuda" : "opencl", "--against", folder / "before",
                     "--fail-above", "1%", "--no-ceilings", "-o", folder / "now"});
    if (run == 0) std::cerr << process.out;
    const Results results = results_from_json(read_file(folder / "now/results.json"), "the run");
    const bool has_times = std::ranges::all_of(
        results.cases, [](const CaseResult& each) { return each.status == Status::ok; });
    if (!has_times || process.status > 1)
      throw InputError("the gate judged no times:\n" + process.out + process.err);
    failures += process.status;
  }
  return failures;
}

}  // namespace

void score_gate(Scorecard& card) {
  const TempFolder folder;
  write_pair(folder.path(), 50);
  run_for_results({"twinkern", "run", folder.path() / "scale.toml", "--budget", "0.01"},
                  folder.path() / "before");
  const int unchanged = count_gate_failures(folder.path());
  card.add(fmt::format("--against fails {} runs of unchanged kernels", unchanged),
           "at most 1 of 20", unchanged <= 1);
  write_pair(folder.path(), 51);
  const int slower = count_gate_failures(folder.path());
  card.add(fmt::format("--against fails {} runs with 2% more launches", slower),
           "at least 19 of 20", slower >= fairness_runs - 1);
}

}  // namespace twinkern
