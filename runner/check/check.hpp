#pragma once

#include "core/audit.hpp"
#include "core/observer.hpp"
#include "core/workload.hpp"
#include "runner/request.hpp"

namespace twinkern {

/// Runs each case once under each tool for its language. A tool that is not there gives a skipped
/// audit. Throws InputError.
std::vector<Audit> check_target(const Request& request, const Catalogue& catalogue,
                                Observer& observer);

}  // namespace twinkern
