#pragma once

#include "core/workload/workload.hpp"
#include "runner/plan/request.hpp"

namespace twinkern {

/// Gives one contender for each back end.
std::vector<Contender> backend_contenders();

/// Gives those that a pair file lists, each with its back end, and else `backend_contenders`.
/// Throws InputError for a contender that its back end cannot run.
std::vector<Contender> contenders_of(const WorkloadInfo& workload);

/// Throws InputError, with the nearest label.
Contender find_contender(const WorkloadInfo& workload, const std::string& label);

/// Gives those that --contender and --api pick, in the order given. Throws InputError.
std::vector<Contender> chosen_contenders(const WorkloadInfo& workload, const Settings& settings);

}  // namespace twinkern
