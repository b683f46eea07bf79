#pragma once

#include "runner/execute/run.hpp"

namespace twinkern {

/// Runs each API's PTX under both runtimes, and splits the gap between the APIs. Throws InputError.
Job explain_job(Request request, const Catalogue& catalogue);

}  // namespace twinkern
