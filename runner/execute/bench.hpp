#pragma once

#include <vector>

#include "core/util/observer.hpp"
#include "core/workload/workload.hpp"
#include "runner/plan/request.hpp"

namespace twinkern {

/// Returns a request for each workload that accepts these axes. Where none does, the first
/// workload's InputError is thrown.
std::vector<Request> requests_for_all(const Settings& axes, const Catalogue& catalogue);

/// Runs the cases under Google Benchmark, which gets `flags`, and returns the exit status. Each
/// case is verified first, and its manual time comes from the same sampler as in `run`.
int run_benchmarks(const std::vector<Request>& requests, const Strings& flags,
                   const Catalogue& catalogue, Observer& observer);

}  // namespace twinkern
