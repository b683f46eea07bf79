#pragma once

#include "runner/execute/case_run.hpp"
#include "runner/store/result_folder.hpp"

namespace twinkern {

/// Stores the source, PTX and SASS of a trial that was built, and counts each kernel's
/// instructions.
void record_kernels(CaseRun& case_run, const ResultFolder& folder);

}  // namespace twinkern
