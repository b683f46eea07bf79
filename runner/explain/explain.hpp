#pragma once

#include "runner/execute/run.hpp"

namespace twinkern {

/// Explains the gap between the first contender and each other. Where their APIs differ, it runs
/// the PTX of each under both runtimes. Throws InputError.
Job explain_job(const Request& request, const Catalogue& catalogue);

}  // namespace twinkern
