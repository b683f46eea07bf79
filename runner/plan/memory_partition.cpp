#include "runner/plan/memory_partition.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/analysis/comparison.hpp"
#include "core/timing/measuring_kernels.hpp"

namespace twinkern {
namespace {

struct Demand {
  const DeviceInfo* device = nullptr;
  std::map<std::string, double> buffers{};
};

/// Returns why the case runs do not fit in memory together, or nothing where they fit.
std::optional<std::string> shortage(const CaseRuns& case_runs, const MemoryBudget& memory_budget) {
  std::map<std::string, Demand> demands;
  double host_bytes = 0;
  for (const CaseRun* case_run : case_runs) {
    Demand& demand = demands[case_run->spec.device_key()];
    demand.device = &case_run->device;
    demand.buffers.insert(case_run->plan.buffers.begin(), case_run->plan.buffers.end());
    if (case_run->spec.cold)
      demand.buffers[""] = static_cast<double>(cache_flush_bytes(case_run->device));
    host_bytes = std::max(host_bytes, case_run->plan.host_bytes);
  }
  for (const auto& [key, demand] : demands) {
    if (uses_host_memory(*demand.device)) host_bytes += total_bytes(demand.buffers);
    double bytes = 0;
    double free = memory_budget.device_bytes.at(key);
    for (const auto& [other_key, other] : demands) {
      if (!same_hardware(*demand.device, *other.device)) continue;
      bytes += total_bytes(other.buffers);
      free = std::min(free, memory_budget.device_bytes.at(other_key));
    }
    if (bytes > free) {
      return fmt::format("needs {} of device memory, and {} can be used", format_bytes(bytes),
                         format_bytes(free));
    }
  }
  if (host_bytes <= memory_budget.host_bytes) return std::nullopt;
  return fmt::format("needs {} of host memory, and {} can be used", format_bytes(host_bytes),
                     format_bytes(memory_budget.host_bytes));
}

std::vector<CaseRuns> twin_sets(const CaseRuns& group, const MemoryBudget& memory_budget) {
  std::vector<CaseRuns> sets;
  for (CaseRun* case_run : group) {
    if (!case_run->live()) continue;
    if (const auto reason = shortage({case_run}, memory_budget)) {
      case_run->end(Status::skipped, *reason);
      continue;
    }
    const auto twins = std::ranges::find_if(sets, [&](const CaseRuns& set) {
      CaseRuns joined = set;
      joined.push_back(case_run);
      const bool holds_today = std::ranges::any_of(
          set, [&](const CaseRun* each) { return each->spec.id == case_run->result.earlier_of; });
      return (holds_today || are_twins(set[0]->result, case_run->result)) &&
             !shortage(joined, memory_budget);
    });
    (twins == sets.end() ? sets.emplace_back() : *twins).push_back(case_run);
  }
  return sets;
}

}  // namespace

std::vector<CaseRuns> partition_by_memory(const CaseRuns& group,
                                          const MemoryBudget& memory_budget) {
  std::vector<CaseRuns> timing_groups;
  for (const CaseRuns& set : twin_sets(group, memory_budget)) {
    const auto fitting_group = std::ranges::find_if(timing_groups, [&](CaseRuns joined) {
      // A host baseline is timed alone, since OpenMP's threads would disturb the other cases'
      // launches and the host has no placements.
      if (joined[0]->spec.api == host_api || set[0]->spec.api == host_api) return false;
      joined.insert(joined.end(), set.begin(), set.end());
      return !shortage(joined, memory_budget);
    });
    CaseRuns& timing_group =
        fitting_group == timing_groups.end() ? timing_groups.emplace_back() : *fitting_group;
    timing_group.insert(timing_group.end(), set.begin(), set.end());
  }
  return timing_groups;
}

}  // namespace twinkern
