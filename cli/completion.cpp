#include "cli/command.hpp"
#include "cli/completer.hpp"
#include "core/util/embedded.hpp"

namespace twinkern {
namespace {

int print_script(const Arguments& arguments, const Catalogue& /*catalogue*/) {
  const std::string& shell = arguments.operands.at(0);
  if (!contains(shell_names(), shell))
    throw InputError(unknown_name("shell", shell, shell_names()));
  print(embedded_file("cli/completions/twinkern." + shell));
  return 0;
}

}  // namespace

Command completion_command() {
  return {.name = "completion",
          .summary = "Print the script by which a shell completes commands, options and names",
          .operand = "SHELL",
          .operand_help = "bash, zsh or fish",
          .needs_operand = true,
          .examples =
              "  source <(twinkern completion bash)        in ~/.bashrc; likewise zsh\n"
              "  twinkern completion fish | source",
          .run = print_script,
          .takes_pairs = false};
}

}  // namespace twinkern
