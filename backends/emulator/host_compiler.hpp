#pragma once

#include <memory>

#include "core/device/compiler.hpp"

namespace twinkern::emulator {

/// Returns the symbol that is exported for a kernel, or for a variable if `name` starts with `&`.
std::string exported_name(const std::string& name);

/// Returns a compiler that turns a .cu file into a shared library for the emulator. Throws
/// Unsupported, with the remedy, where there is no C++ compiler.
std::unique_ptr<Compiler> find_host_compiler();

}  // namespace twinkern::emulator
