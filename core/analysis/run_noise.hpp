#pragma once

#include "core/results/results.hpp"

// How far one case's time moves between two runs in which nothing changed. docs/compare.md has the
// measurements behind the figures.
namespace twinkern {

/// By its UUID and name.
bool is_same_device(const DeviceInfo& a, const DeviceInfo& b);

/// The logarithm of a factor. Sampling takes any of `cases` such ratios above it in at most one
/// pair of runs in 40, however many they are. What no single run shows is added to that.
double noise_between(const Timing& a, const DeviceInfo& on_a, const Timing& b,
                     const DeviceInfo& on_b, std::size_t cases);

}  // namespace twinkern
