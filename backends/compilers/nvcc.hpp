#pragma once

#include <memory>

#include "core/compiler.hpp"

namespace twinkern {

/// The first nvcc that compiles for the architecture (90 for compute_90). Unlike NVRTC it takes
/// host code and system headers. Throws Unsupported, with the remedy.
std::unique_ptr<Compiler> find_nvcc(int architecture);

}  // namespace twinkern
