#pragma once

#include "cli/command.hpp"

namespace twinkern {

/// Gives the line that advises what to run after a job with these arguments, or "". A wrong answer
/// gets none here, since its reason ends with its own command.
std::string next_step(const Arguments& arguments, const RunOutcome& outcome);

}  // namespace twinkern
