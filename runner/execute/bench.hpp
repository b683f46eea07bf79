#pragma once

#include <vector>

#include "core/util/observer.hpp"
#include "core/workload/workload.hpp"
#include "runner/plan/request.hpp"

namespace twinkern {

/// One for each workload that takes these axes. Throws the first one's InputError where none does.
std::vector<Request> requests_for_all(const Settings& axes, const Catalogue& catalogue);

/// Runs the cases as Google Benchmark benchmarks, with its own `flags`. Each is verified first,
/// and its manual time comes from the same sampler as a run's. Gives the exit status.
int run_benchmarks(const std::vector<Request>& requests, const Strings& flags,
                   const Catalogue& catalogue, Observer& observer);

}  // namespace twinkern
