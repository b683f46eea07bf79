#pragma once

#include "core/results/results.hpp"
#include "runner/ptx/jobs.hpp"

// Diffs of the PTX and SASS in a result folder.
namespace twinkern {

/// Nothing, where the case has no PTX.
std::optional<ptx::Listing> stored_listing(const CaseResult& result, const Path& folder);

/// Each case with a user's PTX against its original.
PtxDiffs diff_edits(const Results& results, const Path& folder);

}  // namespace twinkern
