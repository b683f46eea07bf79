#pragma once

#include "runner/execute/run.hpp"

namespace twinkern {

/// The job verifies and times the cases, and then profiles each by source line. Throws InputError.
Job profile_job(const Request& request, const Catalogue& catalogue);

}  // namespace twinkern
