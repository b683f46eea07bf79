#pragma once

#include "core/workload/workload.hpp"
#include "runner/plan/request.hpp"

namespace twinkern {

/// Returns one contender for each back end.
std::vector<Contender> backend_contenders();

/// Returns the contenders that a pair file lists, each with its `api` filled in, or else
/// `backend_contenders`. Throws InputError for a contender that its back end cannot run.
std::vector<Contender> contenders_of(const WorkloadInfo& workload);

/// Throws InputError for an unknown label, and suggests the nearest one.
Contender find_contender(const WorkloadInfo& workload, const std::string& label);

/// Returns the contenders that --contender and --api pick. Those of a pair file keep its order.
/// Throws InputError.
std::vector<Contender> chosen_contenders(const WorkloadInfo& workload, const Settings& settings);

}  // namespace twinkern
