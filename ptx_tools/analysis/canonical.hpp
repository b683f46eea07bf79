#pragma once

#include "ptx_tools/parse/module.hpp"

namespace twinkern::ptx {

/// Returns a text to hash. Two modules have the same text if they differ only in comments, debug
/// information, `.version`, the architecture in `.target`, and names that are local to a function.
std::string canonical_form(const Module& module);

}  // namespace twinkern::ptx
