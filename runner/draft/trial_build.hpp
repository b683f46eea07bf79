#pragma once

#include "core/device/compiler.hpp"

namespace twinkern::draft {

struct TrialBuild {
  std::string error{};                   ///< The error is empty where `run` would take the file.
  std::optional<Language> refused_by{};  ///< The error is that of this language's compiler.
  Strings unchecked{};  ///< Each says why a side could not be built on this machine.
};

/// Reads a pair file's text, compiles its kernels and binds their arguments as `run` would, for its
/// smallest size. It launches nothing. The paths in the text must be absolute.
TrialBuild build_on_trial(const std::string& text);

}  // namespace twinkern::draft
