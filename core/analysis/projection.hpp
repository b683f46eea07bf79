#pragma once

#include <optional>

#include "core/results/breakdown.hpp"
#include "core/workload/partition.hpp"

namespace twinkern {

/// Predicts the time of a step for another number of ranks than was measured, each with a device of
/// its own. Every cost is modelled as a latency plus a share in proportion to the work. Gives
/// nothing where the overlap method needs a kind of work of which none was measured.
std::optional<double> projected_step_s(const Breakdown& measured, Overlap overlap, const Dim3& grid,
                                       const Cut& cut);

}  // namespace twinkern
