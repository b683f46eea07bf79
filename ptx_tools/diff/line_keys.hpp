#pragma once

#include <unordered_map>

#include "ptx_tools/diff/align.hpp"
#include "ptx_tools/ir/routine.hpp"

namespace twinkern::ptx {

/// Identities number the variables and functions of one module that have a partner in the other
/// module. Partners have the same number.
using Identities = std::unordered_map<std::string, std::uint32_t>;

/// Returns each symbol's number among the identities, or `none` for a symbol without a partner.
std::vector<std::uint32_t> identify(const Routine& routine, const Identities& identities);

std::vector<Keys> line_keys(const Routine& routine, const std::vector<std::uint32_t>& identity);

}  // namespace twinkern::ptx
