#pragma once

#include <optional>
#include <set>

#include "ptx_tools/parse/module.hpp"

namespace twinkern::ptx {

/// Gives the text of each item of the module, up to the start of the next.
std::vector<std::string_view> item_texts(const Module& module);

/// Gives one module that has the named kernels of all these, and all their functions and variables.
/// Only the first keeps its line information. Gives nothing where two modules mean different things
/// by one name.
std::optional<std::string> merge_kernels(const std::vector<const Module*>& modules,
                                         const std::set<std::string, std::less<>>& kernels);

}  // namespace twinkern::ptx
