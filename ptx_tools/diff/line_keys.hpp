#pragma once

#include <unordered_map>

#include "ptx_tools/diff/align.hpp"
#include "ptx_tools/ir/routine.hpp"

namespace twinkern::ptx {

/// The variables and functions of one module that have a partner in the other. Partners have the
/// same number.
using Identities = std::unordered_map<std::string, std::uint32_t>;

/// For each symbol its number among the identities, or `none`.
std::vector<std::uint32_t> identify(const Routine& routine, const Identities& identities);

std::vector<Keys> line_keys(const Routine& routine, const std::vector<std::uint32_t>& identity);

}  // namespace twinkern::ptx
