#pragma once

#include "ptx_tools/ir/routine.hpp"

namespace twinkern::ptx {

/// Returns a text for each line: the address of a load, store or atomic, as in "arg1[i+18]", and ""
/// for any other line.
///
/// The array is a parameter or a variable, or "?" where neither can be told. Equal letters are
/// equal indices, and the constant counts elements of the type accessed. Integer overflow is
/// ignored.
std::vector<std::string> describe_addresses(const Routine& routine);

/// Returns a name such as "arg1" for a parameter, and the plain name of any other symbol.
std::string short_name(const Symbol& symbol);

}  // namespace twinkern::ptx
