#pragma once

#include <memory>

#include "core/device/compiler.hpp"
#include "core/system/files.hpp"

namespace twinkern {

/// Every nvcc, or that of `toolkit`. Unlike NVRTC it takes host code and system headers. It
/// compiles for a program's own architecture. One that is newer than the driver is passed over.
/// Throws Unsupported, with the remedy.
std::vector<std::unique_ptr<Compiler>> find_every_nvcc(const Path& toolkit,
                                                       std::optional<int> driver_version = {});

}  // namespace twinkern
