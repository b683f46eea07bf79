#pragma once

#include <memory>

#include "core/device/compiler.hpp"

namespace twinkern {

/// Returns a clang that makes PTX with no CUDA toolkit and no GPU. Throws Unsupported, with the
/// remedy, where clang is missing, or libclc for OpenCL.
std::unique_ptr<Compiler> find_clang(Language language);

}  // namespace twinkern
