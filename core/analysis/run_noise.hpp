#pragma once

#include "core/results/results.hpp"

// These functions bound how far a case's time moves between two runs in which nothing changed.
// docs/how-to/catch-regressions.md has the measurements behind the figures.
namespace twinkern {

/// Devices of separate runs are the same where both their UUIDs and their names agree.
bool is_same_device(const DeviceInfo& a, const DeviceInfo& b);

/// Gives the reason why two runs' times of a case may differ by any amount though its kernels are
/// the same, or nothing where `noise_between` bounds the difference.
std::optional<std::string> why_unsteady(const CaseResult& a, const CaseResult& b);

/// Gives the logarithm of the factor by which two times may differ through noise. Sampling takes
/// any of `cases` such ratios above it in at most one pair of runs in 40, however many they are. An
/// allowance is added for what no single run shows.
double noise_between(const Timing& a, const DeviceInfo& on_a, const Timing& b,
                     const DeviceInfo& on_b, std::size_t cases);

}  // namespace twinkern
