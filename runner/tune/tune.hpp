#pragma once

#include "runner/execute/run.hpp"

namespace twinkern {

/// The job searches blocks and a variant's own parameters, and then runs the starting and the best
/// setting like any other cases. The request's `budget` applies to each search. Throws InputError.
Job tune_job(Request request, const Catalogue& catalogue);

}  // namespace twinkern
