#pragma once

#include <vector>

#include "core/results/results.hpp"
#include "core/workload/workload.hpp"
#include "runner/plan/request.hpp"

namespace twinkern {

/// Throws InputError for whatever is wrong on any machine. It touches no device, and so is quick.
void validate_requests(const std::vector<Request>& requests, const Catalogue& catalogue);

/// Each case once, group by group.
std::vector<CaseSpec> expand_cases(const std::vector<Request>& requests, const Catalogue& catalogue,
                                   bool on_gpu);

/// With the `id` and `group` that follow from the rest.
CaseSpec named(CaseSpec spec, const WorkloadInfo& workload);

/// Makes the stored case of a pair file again, from `model`, which is another case of its group.
/// Supplied PTX is not restored. Throws InputError where the file no longer has its contender.
CaseSpec spec_of_stored(const CaseResult& stored, CaseSpec model, const WorkloadInfo& workload);

/// A result that names the case and holds nothing else yet.
CaseResult blank_result(const CaseSpec& spec);

}  // namespace twinkern
