#pragma once

#include "core/results/results.hpp"

// A placement is one context for each device in use, with its own queue, modules and buffers. Where
// the driver puts these in memory moves the time of a small case by up to 10%, and the shift stays
// for as long as they live. Samples from one placement agree closely with each other, and not with
// a rerun.
namespace twinkern {

constexpr std::size_t max_placements = 10;

/// Tells whether buffers of this size are timed in several placements. Larger ones span so many
/// pages, and take so long beside a launch, that one placement is like the next.
bool placement_matters(const DeviceInfo& device, double buffer_bytes);

/// Gives a case's time from its samples in each placement. Sample k of the result is the mean of
/// the placements' sample k. With several placements, the interval comes from their differences.
/// The interval reaches at least `resolution_s` on each side.
Timing combine_placements(const std::vector<std::vector<double>>& samples_s,
                          double resolution_s = 0);

/// Gives a's time over b's. Both must have been sampled in the same rounds. The interval is no
/// finer than their clocks.
Estimate timing_ratio(const Timing& a, const Timing& b);

}  // namespace twinkern
