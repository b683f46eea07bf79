#include "runner/check/sanitizer.hpp"

#include "backends/compilers/toolkit.hpp"
#include "core/system/process.hpp"
#include "core/util/errors.hpp"

namespace twinkern {
namespace {

std::optional<Path> find_sanitizer() {
  const std::string named = environment("TWINKERN_COMPUTE_SANITIZER");
  if (!named.empty()) return find_program(named);
  for (const Path& root : toolkit_roots()) {
    if (auto program =
            find_program(root.empty() ? Path("compute-sanitizer") : root / "bin/compute-sanitizer"))
      return program;
  }
  return std::nullopt;
}

}  // namespace

Strings sanitizer_command(const std::string& tool, const Path& log) {
  const auto program = find_sanitizer();
  if (!program)
    throw Unsupported(
        "compute-sanitizer was not found. Install a CUDA toolkit, and name it in CUDA_HOME");
  Strings command{*program, "--tool", tool, "--log-file", log};
  command.insert(command.end(), {"--print-limit", "1000", "--show-backtrace", "no"});
  command.insert(command.end(), {"--report-api-errors", "no", "--demangle", "simple"});
  command.insert(command.end(), {"--target-processes", "application-only"});
  // Older releases of compute-sanitizer lack the options below, and exit at once when given one.
  const ProcessResult help = run_process({*program, "--help"});
  const auto add_if_known = [&](const std::string& option, const std::string& value) {
    if ((help.out + help.err).find(option) != std::string::npos)
      command.insert(command.end(), {option, value});
  };
  add_if_known("--strip-paths", "no");
  if (tool == "memcheck") add_if_known("--padding", "4096");
  return command;
}

}  // namespace twinkern
