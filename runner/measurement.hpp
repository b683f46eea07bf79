#pragma once

#include "runner/lab.hpp"
#include "runner/trial.hpp"

namespace twinkern {

/// Gives each prepared trial its time, from interleaved rounds. Where one of them ends on the
/// way, no trial gets a time, and the answer is false.
bool measure_together(Lab& lab, const Trials& trials);

}  // namespace twinkern
