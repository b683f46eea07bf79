#pragma once

#include <memory>

#include "core/device/compiler.hpp"

namespace twinkern::emulator {

/// The symbol of a kernel's entry, or with `&` before its name, of a variable's.
std::string exported_name(const std::string& name);

/// Turns a .cu file into a shared library for the emulator. Throws Unsupported, with the remedy.
std::unique_ptr<Compiler> find_host_compiler();

}  // namespace twinkern::emulator
