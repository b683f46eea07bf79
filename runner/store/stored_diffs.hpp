#pragma once

#include "core/results/results.hpp"
#include "runner/ptx/jobs.hpp"

namespace twinkern {

/// Returns nothing where the case has no PTX in the result folder.
std::optional<ptx::Listing> stored_listing(const CaseResult& result, const Path& folder);

/// Compares the PTX of the first few cases that regressed with that of their earlier kernels.
PtxDiffs diff_regressions(const Results& results, const Path& folder);

/// Compares the PTX of each case that a user edited with its original.
PtxDiffs diff_edits(const Results& results, const Path& folder);

}  // namespace twinkern
