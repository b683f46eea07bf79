#pragma once

#include "runner/source/sources.hpp"

namespace twinkern::source {

/// Gives the edits as a unified diff with names from the working folder. It fits the files as
/// they are saved, with their byte-order marks and line ends.
std::string unified_diff(const Sources& sources, const Edits& edits);

/// Gives the command that applies such a diff, which it reads from its standard input.
std::string patch_command(const std::string& diff);

}  // namespace twinkern::source
