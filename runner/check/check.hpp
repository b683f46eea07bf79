#pragma once

#include "core/results/check_result.hpp"
#include "core/util/observer.hpp"
#include "core/workload/workload.hpp"
#include "runner/plan/request.hpp"

namespace twinkern {

/// Runs each case once under each tool for its language. A missing tool gives a skipped result.
/// Throws InputError.
std::vector<CheckResult> check_target(const Request& request, const Catalogue& catalogue,
                                      Observer& observer);

}  // namespace twinkern
