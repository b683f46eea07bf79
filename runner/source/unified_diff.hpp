#pragma once

#include "runner/source/sources.hpp"

namespace twinkern::source {

/// Gives the edits as a unified diff for `patch -p0`, from the working folder. It fits the files as
/// they are saved, with their byte-order marks and line ends.
std::string unified_diff(const Sources& sources, const Edits& edits);

}  // namespace twinkern::source
