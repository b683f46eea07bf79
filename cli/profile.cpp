#include "runner/profile/profile.hpp"

#include "cli/command.hpp"

namespace twinkern {

Command profile_command() {
  return {.name = "profile",
          .summary = "Show where CUDA and OpenCL kernels spend their time, line by line",
          .operand = "TARGET",
          .operand_help = "a workload of `twinkern list`, or a pair file",
          .needs_operand = true,
          .options = job_options({"ptx", "baselines"}),
          .examples =
              "  twinkern profile sgemm --variant matched --size 2048\n"
              "  twinkern profile blur.toml --api opencl -o where; twinkern report where",
          .run = [](const Arguments& arguments, const Catalogue& catalogue) {
            const Request request{arguments.operands.at(0), "", axes_of(arguments)};
            return run_and_report(profile_job(request, catalogue), arguments, catalogue);
          }};
}

}  // namespace twinkern
