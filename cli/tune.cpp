#include "runner/tune/tune.hpp"

#include "cli/command.hpp"

namespace twinkern {

Command tune_command() {
  std::vector<OptionInfo> options = job_options({"ptx", "resume", "baselines"});
  const std::map<std::string, std::string> meanings{
      {"variant", "see `twinkern list` (default: tuned)"},
      {"size", "each gets a search of its own (default: the largest usual one)"},
      {"block", "the shapes to search (default: powers of two, 32 to 1024 threads)"},
      {"set", "the values to search of a variant's own parameter; may be repeated"},
      {"budget", "of one search, in one API (default: 20 on a GPU, else 5)"}};
  for (OptionInfo& option : options) {
    if (meanings.contains(option.name)) option.help = meanings.at(option.name);
  }
  return {
      .name = "tune",
      .summary = "Search block shapes and compile-time parameters, and measure the best afresh",
      .operand = "TARGET",
      .operand_help = "a workload of `twinkern list`, or a pair file",
      .needs_operand = true,
      .options = options,
      .examples =
          "  twinkern tune fdtd --size 4098\n"
          "  twinkern tune fdtd --api opencl --block 64x4,32x8,32x16 --set rows=2:6 --budget 60",
      .run = [](const Arguments& arguments, const Catalogue& catalogue) {
        const Request request{arguments.operands.at(0), "", axes_of(arguments)};
        return run_and_report(tune_job(request, catalogue), arguments, catalogue);
      }};
}

}  // namespace twinkern
