#pragma once

#include "ptx_tools/parse/module.hpp"

namespace twinkern::ptx {

/// A text to hash. Two modules have the same one if they differ only in comments, debug
/// information, `.version`, `.target`, and the names that belong to one function.
std::string canonical_form(const Module& module);

}  // namespace twinkern::ptx
