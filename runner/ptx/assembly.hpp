#pragma once

#include <span>

#include "runner/ptx/inputs.hpp"

namespace twinkern {

/// Sets the `assembly` of all inputs, with one ptxas and for one architecture. That is the newest
/// of --arch, else the inputs' newest `.target`, or the next one that ptxas has. Throws Unsupported
/// or CompileError.
void assemble(std::span<PtxInput> inputs, const PtxRequest& request);

}  // namespace twinkern
