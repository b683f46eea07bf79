#pragma once

#include "runner/execute/case_run.hpp"
#include "runner/store/result_folder.hpp"

namespace twinkern {

/// Makes `record_kernels` quicker for these case runs.
void disassemble_together(const CaseRuns& case_runs);

/// Stores the source, PTX and SASS of a case run, and counts each kernel's instructions. A case run
/// that was not built is left as it is.
void record_kernels(CaseRun& case_run, const ResultFolder& folder);

}  // namespace twinkern
