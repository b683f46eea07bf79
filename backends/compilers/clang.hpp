#pragma once

#include <memory>

#include "core/device/compiler.hpp"

namespace twinkern {

/// clang, making PTX with no CUDA toolkit and no GPU. Throws Unsupported, with the remedy.
std::unique_ptr<Compiler> find_clang(Language language);

}  // namespace twinkern
