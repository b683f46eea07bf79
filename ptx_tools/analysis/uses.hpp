#pragma once

#include <unordered_set>

#include "ptx_tools/parse/module.hpp"
#include "ptx_tools/parse/names.hpp"

// Which functions and variables of a module a kernel depends on.
namespace twinkern::ptx {

/// They point into a module's text.
using NameSet = std::unordered_set<std::string_view>;

/// The roots, and every function and variable that they reach through calls, initialisers and
/// aliases. A call through a pointer reaches every function whose address the module takes.
NameSet names_used_by(const Module& module, const std::vector<std::string_view>& roots);

/// The functions with a body that the selection takes or that those reach, in the module's order.
std::vector<const Function*> chosen_functions(const Module& module, const Selection& selection);

}  // namespace twinkern::ptx
