#pragma once

#include "ptx_tools/ir/routine.hpp"

namespace twinkern::ptx {

/// For each load, store and atomic, where it goes: "arg1[i+18]". Other lines get "".
///
/// The array is a parameter or a variable, or "?" where neither can be told. Equal letters are
/// equal indices, and the constant counts elements of the type accessed. Integer overflow is
/// ignored.
std::vector<std::string> describe_addresses(const Routine& routine);

/// "arg1" for a parameter, and the plain name of any other symbol.
std::string short_name(const Symbol& symbol);

}  // namespace twinkern::ptx
