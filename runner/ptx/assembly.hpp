#pragma once

#include <span>

#include "runner/ptx/inputs.hpp"

namespace twinkern {

/// Gives all these their `assembly`, by one ptxas and for one architecture: the newest of --arch,
/// else their newest `.target`, or the next that ptxas has. Throws Unsupported or CompileError.
void assemble(std::span<PtxInput> inputs, const PtxRequest& request);

}  // namespace twinkern
