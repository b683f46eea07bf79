#pragma once

#include "core/workload/workload.hpp"

namespace twinkern {

std::shared_ptr<const Workload> stream_workload();
std::shared_ptr<const Workload> transfer_workload();
std::shared_ptr<const Workload> launch_workload();
std::shared_ptr<const Workload> atomics_workload();
std::shared_ptr<const Workload> banks_workload();
std::shared_ptr<const Workload> coalescing_workload();
std::shared_ptr<const Workload> memspaces_workload();

/// The high bits of this hash are a test pattern. Kernels repeat the formula, and must match it.
constexpr std::uint32_t scrambled(std::uint32_t i, std::uint32_t seed) {
  const std::uint32_t mixed = (i + seed) * 0x9e3779b1U;
  return (mixed ^ mixed >> 15U) * 0x85ebca77U;
}

}  // namespace twinkern
