#pragma once

#include "runner/result_folder.hpp"
#include "runner/trial.hpp"

namespace twinkern {

/// Stores the source, PTX and SASS of the trials that were built, and counts each kernel's
/// instructions.
void record_kernels(const Trials& trials, const ResultFolder& folder);

}  // namespace twinkern
