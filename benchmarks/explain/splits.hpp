#pragma once

#include "benchmarks/target.hpp"
#include "core/system/files.hpp"

namespace twinkern {

/// Checks that the split names the part in which a delay was planted, and accounts for FDTD's gap.
void score_splits(Scorecard& card, const Path& folder);

}  // namespace twinkern
