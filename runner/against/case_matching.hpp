#pragma once

#include "core/results/results.hpp"
#include "core/workload/workload.hpp"

namespace twinkern {

/// Gives the stored match of each of today's cases, or null. Cases match by their ids. The rest
/// match where each is the only one left of its contender, variant and problem, so that a change of
/// block, compile settings or parameters' names still meets its earlier kernels.
std::vector<const CaseResult*> match_stored_cases(const std::vector<CaseSpec>& specs,
                                                  const std::vector<CaseResult>& stored,
                                                  const WorkloadInfo& workload);

}  // namespace twinkern
