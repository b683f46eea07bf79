#include "runner/explain/explain.hpp"

#include "cli/command.hpp"
#include "core/workload/option_values.hpp"

namespace twinkern {
namespace {

std::vector<OptionInfo> explain_command_options() {
  std::vector<OptionInfo> options = job_options({"ptx", "executed", "baselines"});
  options.push_back({"patch", "FILE", "write the remedies that are edits as a unified diff"});
  options.push_back({"experiment-time", "SECONDS",
                     "stop trying changes after this long (default: what a minute leaves)"});
  options.push_back({"split-only", "", "only split the gap, with no profile and no experiments"});
  return options;
}

ExplainOptions explain_options(const Arguments& arguments) {
  ExplainOptions options{arguments.flag("split-only"), {}, arguments.value("patch").value_or("")};
  if (const std::optional<std::string> seconds = arguments.value("experiment-time"))
    options.experiment_time_s =
        with_origin("--experiment-time", [&] { return parse_seconds(*seconds); });
  if (options.is_split_only && (!options.patch.empty() || options.experiment_time_s))
    throw InputError(
        "--split-only: leaves out the experiments that --patch and --experiment-time are for");
  return options;
}

}  // namespace

Command explain_command() {
  return {.name = "explain",
          .summary =
              "Find the lines that make one contender slower, and the change that closes the gap",
          .operand = "TARGET",
          .operand_help = "a workload of `twinkern list`, or a pair file",
          .needs_operand = true,
          .options = explain_command_options(),
          .examples =
              "  twinkern explain sgemm --variant matched --size 2048\n"
              "  twinkern explain saxpy.toml --patch faster.diff\n"
              "  twinkern explain fdtd --variant matched --size 18,8194\n"
              "  twinkern explain blur.toml --contender plain,tiled\n"
              "  twinkern explain fdtd --size 1026 --cuda-options -fmad=false -o why --format json",
          .run = [](const Arguments& arguments, const Catalogue& catalogue) {
            const Request request{arguments.operands.at(0), "", axes_of(arguments)};
            return run_and_report(explain_job(request, catalogue, explain_options(arguments)),
                                  arguments, catalogue);
          }};
}

}  // namespace twinkern
