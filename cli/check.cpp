#include "runner/check/check.hpp"

#include "cli/command.hpp"
#include "report/check_report.hpp"
#include "report/progress.hpp"

namespace twinkern {
namespace {

int check(const Arguments& arguments, const Catalogue& catalogue) {
  const Style style = style_of(arguments);
  ProgressPrinter progress;
  const std::vector<CheckResult> check_results =
      check_target({arguments.operands.at(0), "", axes_of(arguments)}, catalogue, progress);
  progress.clear();
  print(report_check_results(check_results, style));
  const auto any = [&](Status status) {
    return std::ranges::count(check_results, status, &CheckResult::status) > 0;
  };
  if (any(Status::failed)) return 1;
  if (any(Status::ok)) return 0;
  throw InputError("nothing could be checked: " + check_results.at(0).reason.value_or(""));
}

}  // namespace

Command check_command() {
  return {.name = "check",
          .summary = "Find races, bad accesses and bank conflicts at their source lines",
          .operand = "TARGET",
          .operand_help = "a workload of `twinkern list`, or a pair file",
          .needs_operand = true,
          .options = job_options({"verbose", "baselines", "ptx", "executed", "timer", "cold",
                                  "budget", "save-outputs", "output", "resume", "no-ceilings"}),
          .examples =
              "  twinkern check saxpy.toml\n"
              "  twinkern check fdtd --size 18 --api opencl --format json",
          .run = check};
}

}  // namespace twinkern
