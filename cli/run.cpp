#include "cli/command.hpp"

namespace twinkern {

Command run_command() {
  return {.name = "run",
          .summary = "Verify and time a workload; options that take lists are multiplied out",
          .operand = "TARGET",
          .operand_help = "a workload of `twinkern list`, or a pair file",
          .needs_operand = true,
          .options = job_options(),
          .examples =
              "  twinkern run fdtd\n"
              "  twinkern run saxpy.toml --size 1000,1Mi --save-outputs outputs\n"
              "  twinkern run fdtd --variant matched,factored --size 18,1026 --precision f32,f64\n"
              "  twinkern run fdtd --variant tuned --block 32x8,64x4 --set fuse=1,2,4 --size 1Ki\n"
              "  twinkern run handshake --api cuda --arch compute_60,compute_70\n"
              "  twinkern run fdtd --size 1026 --cuda-options '' --cuda-options -fmad=false\n"
              "  twinkern ptx dump fdtd --size 1026 -o mine; twinkern run fdtd --ptx mine\n"
              "  twinkern run fdtd --size 128:2560:32 -o sweep --resume --format csv > sweep.csv",
          .run = [](const Arguments& arguments, const Catalogue& catalogue) {
            const Request request{arguments.operands.at(0), "", axes_of(arguments)};
            return run_and_report({{request}}, arguments, catalogue);
          }};
}

}  // namespace twinkern
