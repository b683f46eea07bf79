#include "cli/command.hpp"
#include "core/analysis/changes.hpp"

namespace twinkern {
namespace {

std::vector<OptionInfo> run_command_options() {
  std::vector<OptionInfo> options = job_options();
  options.push_back({"against", "RESULTS",
                     "time the kernels stored there beside today's, and fail on a regression"});
  options.push_back(
      {"fail-above", "PERCENT",
       "with --against, fail on a slowdown that is surely beyond this (default: 3%)"});
  return options;
}

std::optional<AgainstRequest> against_request(const Arguments& arguments) {
  const std::optional<std::string> results = arguments.value("against");
  const std::optional<std::string> threshold = arguments.value("fail-above");
  if (results) return {{*results, parse_percentage(threshold.value_or("3%"), "--fail-above")}};
  if (threshold) throw InputError("--fail-above: needs --against, to name the earlier results");
  return std::nullopt;
}

}  // namespace

Command run_command() {
  return {.name = "run",
          .summary = "Verify and time a workload; options that take lists are multiplied out",
          .operand = "TARGET",
          .operand_help = "a workload of `twinkern list`, or a pair file",
          .needs_operand = true,
          .options = run_command_options(),
          .examples =
              "  twinkern run fdtd\n"
              "  twinkern run saxpy.toml --size 1000,1Mi --save-outputs outputs\n"
              "  twinkern run fdtd --variant matched,factored --size 18,1026 --precision f32,f64\n"
              "  twinkern run fdtd --variant tuned --block 32x8,64x4 --set fuse=1,2,4 --size 1Ki\n"
              "  twinkern run handshake --api cuda --arch compute_60,compute_70\n"
              "  twinkern run fdtd --size 1026 --cuda-options '' --cuda-options -fmad=false\n"
              "  twinkern ptx dump fdtd --size 1026 -o mine; twinkern run fdtd --ptx mine\n"
              "  twinkern run saxpy.toml --against before --fail-above 1% -o after\n"
              "  twinkern run fdtd --size 128:2560:32 -o sweep --resume --format csv > sweep.csv",
          .run = [](const Arguments& arguments, const Catalogue& catalogue) {
            const Request request{arguments.operands.at(0), "", axes_of(arguments)};
            return run_and_report({.requests = {request}, .against = against_request(arguments)},
                                  arguments, catalogue);
          }};
}

}  // namespace twinkern
