#pragma once

#include "core/system/files.hpp"
#include "core/util/observer.hpp"
#include "core/util/text.hpp"

namespace twinkern {

/// Gives a commented pair file for a .cu file, a .cl file or both. Its paths are relative to
/// `folder`. `kernel` is empty, a name, or CUDA's and OpenCL's names with a comma between. Throws
/// InputError.
std::string draft_pair(const Strings& sources, const std::string& kernel, const Path& folder,
                       Observer& observer);

}  // namespace twinkern
