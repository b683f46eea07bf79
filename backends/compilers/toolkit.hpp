#pragma once

#include <vector>

#include "backends/compilers/external.hpp"

namespace twinkern {

/// The folders that the user's environment names as CUDA toolkits, then the usual ones.
std::vector<Path> toolkit_roots();

/// Every copy of a toolkit's program, in order of preference: that which TWINKERN_<NAME> names,
/// else those under the roots and on PATH. Throws Unsupported, with the remedy, where there is
/// none.
std::vector<ExternalCompiler> find_toolkit_programs(const std::string& name);

}  // namespace twinkern
