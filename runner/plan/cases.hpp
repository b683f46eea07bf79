#pragma once

#include <vector>

#include "core/results/results.hpp"
#include "core/workload/workload.hpp"
#include "runner/plan/hardware.hpp"
#include "runner/plan/request.hpp"

namespace twinkern {

/// Throws InputError for whatever is wrong on any machine. Validation touches no device, and so is
/// quick.
void validate_requests(const std::vector<Request>& requests, const Catalogue& catalogue);

/// Each case appears once, and the cases of a group are adjacent.
std::vector<CaseSpec> expand_cases(const std::vector<Request>& requests, const Catalogue& catalogue,
                                   const Hardware& hardware);

/// Returns the case with the `id`, `group` and other fields that follow from its setup.
CaseSpec named(CaseSpec spec, const WorkloadInfo& workload);

/// Rebuilds a pair file's stored case from `model`, which is another case of its group. Supplied
/// PTX is not restored. Throws InputError where the file no longer has the case's contender.
CaseSpec spec_of_stored(const CaseResult& stored, CaseSpec model, const WorkloadInfo& workload);

/// The returned result identifies the case, and holds no outcome yet.
CaseResult blank_result(const CaseSpec& spec);

}  // namespace twinkern
