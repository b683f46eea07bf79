#pragma once

#include <memory>

#include "core/device/compiler.hpp"
#include "core/system/files.hpp"

namespace twinkern {

/// Returns every nvcc, or only that of `toolkit`, leaving out any that is newer than the driver.
/// Unlike NVRTC, nvcc accepts host code and system headers, and where those of a user's file
/// do not compile it is given the kernels alone. It compiles for the architecture that
/// each program names. Throws Unsupported, with the remedy, where no nvcc is left.
std::vector<std::unique_ptr<Compiler>> find_every_nvcc(const Path& toolkit,
                                                       std::optional<int> driver_version = {});

}  // namespace twinkern
