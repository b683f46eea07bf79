#pragma once

#include "core/system/files.hpp"
#include "core/util/text.hpp"

namespace twinkern {

/// The command line of compute-sanitizer for one of its tools, up to the program that it watches.
/// Throws Unsupported, with the remedy, where there is no compute-sanitizer.
Strings sanitizer_command(const std::string& tool, const Path& log);

}  // namespace twinkern
