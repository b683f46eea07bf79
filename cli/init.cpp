#include "cli/command.hpp"
#include "pair_file/draft/draft.hpp"
#include "report/progress.hpp"

namespace twinkern {
namespace {

int init(const Arguments& arguments, const Catalogue& /*catalogue*/) {
  const Path output = arguments.value("output").value_or("");
  std::error_code ignored;
  if (is_regular_file(output, ignored))
    throw InputError(output.string() + " is already there; name another file, or delete it");
  ProgressPrinter progress;
  const std::string draft = draft_pair(arguments.operands, arguments.value("kernel").value_or(""),
                                       output.parent_path(), progress);
  if (output.empty()) {
    print(draft);
  } else {
    write_file(output, draft);
    progress.note("check the guesses in it, then: twinkern run " + shell_word(output));
  }
  return 0;
}

}  // namespace

Command init_command() {
  return {.name = "init",
          .summary = "Draft a pair file from the signatures of your own kernels",
          .operand = "SOURCE",
          .operand_help = "a .cu file and a .cl file, or one of them",
          .needs_operand = true,
          .most_operands = 2,
          .options = {{"kernel", "NAME[,NAME]",
                       "the kernel, or CUDA's and OpenCL's (default: the first twins)"},
                      {"output", "FILE.toml", "a new file (default: standard output)", 'o'}},
          .examples =
              "  twinkern init saxpy.cu saxpy.cl -o saxpy.toml\n"
              "  twinkern init stream.cu stream.cl --kernel dot_kernel,stream_dot > dot.toml",
          .run = init,
          .takes_pairs = false};
}

}  // namespace twinkern
