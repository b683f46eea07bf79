#pragma once

#include "core/system/files.hpp"
#include "core/util/text.hpp"

namespace twinkern {

/// Returns compute-sanitizer's command line for one of its tools, without the program to be run.
/// Throws Unsupported, with the remedy, where there is no compute-sanitizer.
Strings sanitizer_command(const std::string& tool, const Path& log);

}  // namespace twinkern
