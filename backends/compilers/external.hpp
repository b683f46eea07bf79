#pragma once

#include <map>
#include <optional>
#include <string>

#include "core/device/compiler.hpp"
#include "core/system/files.hpp"
#include "core/util/text.hpp"

namespace twinkern {

/// A compiler that is a program of its own.
struct ExternalCompiler {
  Path program;
  std::string version;  ///< "15.0.6"
  std::string banner;   ///< all that --version printed

  /// Writes `files` (name to content) to a new folder, compiles `main` among them, and gives the
  /// output. Throws CompileError with the log, in which it is called `title` if there is one.
  [[nodiscard]] std::string run(const Strings& options,
                                const std::map<std::string, std::string>& files,
                                const std::string& main, const std::string& title = "") const;

  /// Compiles the program's text, with `files` beside it. No name of a user's reaches the command.
  [[nodiscard]] std::string run_on(const Strings& options, const Program& source, Language language,
                                   std::map<std::string, std::string> files) const;

  /// The numbers that follow `prefix` in what it prints for these options, in rising order.
  [[nodiscard]] std::vector<int> list_architectures(Strings options,
                                                    const std::string& prefix) const;
};

/// The program that `variable` names if it is set, else the first of `names` on PATH.
std::optional<ExternalCompiler> find_external(const char* variable, const Strings& names);

}  // namespace twinkern
