#pragma once

#include <optional>
#include <string>

#include "core/compiler.hpp"
#include "core/results.hpp"

namespace twinkern {

/// What building a case gave.
struct Built {
  Build build;
  Language language = Language::cuda;
  std::optional<Code> ptx;
  bool executed = false;  ///< `ptx` is the code that runs
  std::optional<std::string> no_ptx_reason;
};

}  // namespace twinkern
