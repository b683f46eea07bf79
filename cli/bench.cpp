#include "runner/execute/bench.hpp"

#include "cli/command.hpp"
#include "report/progress.hpp"

namespace twinkern {
namespace {

int bench(const Arguments& arguments, const Catalogue& catalogue) {
  std::vector<Request> requests;
  if (!arguments.operands.empty()) {
    requests.push_back({arguments.operands[0], "", axes_of(arguments)});
  } else {
    requests = requests_for_all(axes_of(arguments), catalogue);
  }
  ProgressPrinter progress;
  return run_benchmarks(requests, arguments.passed_on, catalogue, progress);
}

}  // namespace

Command bench_command() {
  std::vector<OptionInfo> options = run_options();
  std::erase_if(options, [](const OptionInfo& option) {
    return option.name == "budget" || option.name == "executed" || option.name == "save-outputs";
  });
  return {.name = "bench",
          .summary = "The same cases as Google Benchmark benchmarks, with its --benchmark_ flags",
          .operand = "TARGET",
          .operand_help = "a workload (default: all)",
          .options = options,
          .passes_on = {"--benchmark_", "--v="},
          .examples =
              "  twinkern bench --benchmark_list_tests\n"
              "  twinkern bench --benchmark_filter=tuned --benchmark_repetitions=5\n"
              "  twinkern bench fdtd --size 1026 --benchmark_format=json",
          .run = bench};
}

}  // namespace twinkern
