#pragma once

#include <map>
#include <optional>
#include <string>

#include "core/device/compiler.hpp"
#include "core/system/files.hpp"
#include "core/util/text.hpp"

namespace twinkern {

/// Runs a compiler that is a separate executable, such as nvcc or clang.
struct ExternalCompiler {
  Path program;
  std::string version;  ///< The version has three numbers, as in "15.0.6".
  std::string banner;   ///< The banner is all that --version printed.

  /// Writes `files` (name to content) to a new folder, compiles the file `main`, and returns the
  /// output. Throws CompilerRefusal, whose message calls the file `title` if that is given.
  [[nodiscard]] std::string run(const Strings& options,
                                const std::map<std::string, std::string>& files,
                                const std::string& main, const std::string& title = "") const;

  /// Compiles the program's text, with `files` beside it. A user's file is compiled under a fixed
  /// name, so that its own name never reaches the command line.
  [[nodiscard]] std::string run_on(const Strings& options, const Program& source, Language language,
                                   std::map<std::string, std::string> files) const;

  /// Runs the compiler with `options`, and returns the numbers that follow `prefix` in its output,
  /// in rising order.
  [[nodiscard]] std::vector<int> list_architectures(Strings options,
                                                    const std::string& prefix) const;
};

/// Returns the program that the environment variable `variable` names if that is set, else the
/// first of `names` on PATH. A program counts only if it answers --version.
std::optional<ExternalCompiler> find_external(const char* variable, const Strings& names);

}  // namespace twinkern
