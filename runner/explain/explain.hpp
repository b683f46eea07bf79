#pragma once

#include "runner/execute/run.hpp"

namespace twinkern {

/// The job explains the gap between the first contender and each other one. Where the APIs of two
/// contenders differ, it runs the PTX of each under both runtimes. Throws InputError.
Job explain_job(const Request& request, const Catalogue& catalogue);

}  // namespace twinkern
