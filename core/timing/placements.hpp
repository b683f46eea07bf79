#pragma once

#include "core/results/results.hpp"

// A placement is one context for each device in use, with its own queue, modules and buffers. Where
// the driver puts these in memory moves the time of a small case by up to 10%, and the shift stays
// for as long as they live. Samples from one placement agree closely with each other, and not with
// a rerun.
namespace twinkern {

/// Gives the geometric mean of a time or a ratio that has a value in each of several placements.
Estimate estimate_over_placements(const std::vector<double>& values);

/// Gives a case's time from its samples in each placement. The samples of one placement stay as
/// they are. With several, sample k is the geometric mean of the placements' k-th shortest, and the
/// interval comes from the differences between their medians. Each must then have the same odd
/// number of samples. The interval reaches at least `resolution_s` on each side.
Timing combine_placements(std::vector<std::vector<double>> samples_s, double resolution_s = 0);

/// Gives a's time over b's, which is exactly the quotient of their medians. Both must have been
/// sampled in the same rounds. The interval is no finer than their clocks.
Estimate timing_ratio(const Timing& a, const Timing& b);

/// Tells whether further placements would tell nothing new about a ratio. `is_clear_enough` accepts
/// a wider interval where the ratio is far from 1.
bool is_settled(const Estimate& ratio, bool is_clear_enough);

}  // namespace twinkern
