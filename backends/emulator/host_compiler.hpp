#pragma once

#include <memory>

#include "core/compiler.hpp"

namespace twinkern::emulator {

/// Turns a .cu file into a shared library for the emulator. Throws Unsupported, with the remedy.
std::unique_ptr<Compiler> find_host_compiler();

}  // namespace twinkern::emulator
