#pragma once

#include "ptx_tools/ir/routine.hpp"

namespace twinkern::ptx {

/// Reads the output of `nvdisasm -hex -g`, and returns a routine for each section of code, with its
/// constants and without the padding after its end. `files` holds the module's .file numbers, which
/// the routines' source lines use.
std::vector<Routine> read_sass(std::string_view listing,
                               const std::map<std::uint32_t, std::string>& files);

}  // namespace twinkern::ptx
