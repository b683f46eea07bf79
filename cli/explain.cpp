#include "runner/explain/explain.hpp"

#include "cli/command.hpp"

namespace twinkern {

Command explain_command() {
  return {.name = "explain",
          .summary =
              "Split the gap between two contenders into generated code, runtime and launch cost",
          .operand = "TARGET",
          .operand_help = "a workload of `twinkern list`, or a pair file",
          .needs_operand = true,
          .options = job_options({"ptx", "executed", "baselines"}),
          .examples =
              "  twinkern explain fdtd --variant matched --size 18,8194\n"
              "  twinkern explain blur.toml --contender plain,tiled\n"
              "  twinkern explain fdtd --size 1026 --cuda-options -fmad=false -o why --format json",
          .run = [](const Arguments& arguments, const Catalogue& catalogue) {
            const Request request{arguments.operands.at(0), "", axes_of(arguments)};
            return run_and_report(explain_job(request, catalogue), arguments, catalogue);
          }};
}

}  // namespace twinkern
