#pragma once

#include "runner/result_folder.hpp"
#include "runner/trial.hpp"

namespace twinkern {

/// Stores the source, PTX and SASS of a trial that was built, and counts each kernel's
/// instructions.
void record_kernels(Trial& trial, const ResultFolder& folder);

}  // namespace twinkern
