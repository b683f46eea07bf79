#pragma once

#include "runner/execute/run.hpp"

namespace twinkern {

/// Searches blocks and a variant's own parameters, then runs the start and the best like any
/// other cases. The request's `budget` is that of each search. Throws InputError.
Job tune_job(Request request, const Catalogue& catalogue);

}  // namespace twinkern
