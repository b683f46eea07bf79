#pragma once

#include <string>

namespace twinkern::record::opencl {

/// Gives the declaration of a kernel's parameter without comments, or "" where macros hide it.
/// Drivers need not describe parameters unless the program has asked for that in its build.
std::string parameter_text(const std::string& source, const std::string& kernel, std::size_t index,
                           std::size_t count);

}  // namespace twinkern::record::opencl
