#pragma once

#include <vector>

#include "core/system/files.hpp"

namespace twinkern {

/// Gives the entries sorted by name. A folder that is missing or cannot be read has none.
std::vector<Path> entries_of(const Path& folder);

}  // namespace twinkern
