#pragma once

#include <optional>

#include "core/results/breakdown.hpp"
#include "core/workload/partition.hpp"

namespace twinkern {

/// A model's time for a step on other ranks than were measured, each with a device of its own.
/// Every cost is its latency and a share in proportion to the work. Nothing, where the method needs
/// a kind of work of which none was measured.
std::optional<double> projected_step_s(const Breakdown& measured, Overlap overlap, const Dim3& grid,
                                       const Cut& cut);

}  // namespace twinkern
