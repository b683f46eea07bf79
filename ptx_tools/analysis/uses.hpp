#pragma once

#include <unordered_set>

#include "ptx_tools/parse/module.hpp"
#include "ptx_tools/parse/names.hpp"

// These functions find the functions and variables of a module that a kernel depends on.
namespace twinkern::ptx {

/// The names in a NameSet point into a module's text.
using NameSet = std::unordered_set<std::string_view>;

/// Returns the roots, and every function and variable that they reach through calls, initialisers
/// and aliases. A call through a pointer reaches every function whose address the module takes.
NameSet names_used_by(const Module& module, const std::vector<std::string_view>& roots);

/// Returns the selected functions and the functions that they reach, in the module's order.
/// Functions without a body are left out.
std::vector<const Function*> chosen_functions(const Module& module, const Selection& selection);

}  // namespace twinkern::ptx
