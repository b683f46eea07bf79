#pragma once

#include <memory>

#include "core/compiler.hpp"
#include "core/files.hpp"

namespace twinkern {

/// Every nvcc, or that of `toolkit`. Unlike NVRTC it takes host code and system headers. It
/// compiles for a program's own architecture. Throws Unsupported, with the remedy.
std::vector<std::unique_ptr<Compiler>> find_every_nvcc(const Path& toolkit);

}  // namespace twinkern
