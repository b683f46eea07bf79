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

/// Why the trials do not fit in memory together, if they do not.
std::optional<std::string> shortage(const Trials& trials, const Room& room) {
  std::map<std::string, Demand> demands;
  double host_bytes = 0;
  for (const Trial* trial : trials) {
    Demand& demand = demands[trial->spec.api];
    demand.device = &trial->device;
    demand.buffers.insert(trial->plan.buffers.begin(), trial->plan.buffers.end());
    if (trial->spec.cold)
      demand.buffers[""] = static_cast<double>(cache_flush_bytes(trial->device));
    host_bytes = std::max(host_bytes, trial->plan.host_bytes);
  }
  for (const auto& [api, demand] : demands) {
    if (uses_host_memory(*demand.device)) host_bytes += total_bytes(demand.buffers);
    double bytes = 0;
    double free = room.device_bytes.at(api);
    for (const auto& [other_api, other] : demands) {
      if (!same_hardware(*demand.device, *other.device)) continue;
      bytes += total_bytes(other.buffers);
      free = std::min(free, room.device_bytes.at(other_api));
    }
    if (bytes > free) {
      return fmt::format("needs {} of device memory, and {} can be used", format_bytes(bytes),
                         format_bytes(free));
    }
  }
  if (host_bytes <= room.host_bytes) return std::nullopt;
  return fmt::format("needs {} of host memory, and {} can be used", format_bytes(host_bytes),
                     format_bytes(room.host_bytes));
}

std::vector<Trials> twin_sets(const Trials& group, const Room& room) {
  std::vector<Trials> sets;
  for (Trial* trial : group) {
    if (!trial->live()) continue;
    if (const auto reason = shortage({trial}, room)) {
      trial->end(Status::skipped, *reason);
      continue;
    }
    const auto twins = std::ranges::find_if(sets, [&](const Trials& set) {
      return are_twins(set[0]->result, trial->result) && !shortage({set[0], trial}, room);
    });
    (twins == sets.end() ? sets.emplace_back() : *twins).push_back(trial);
  }
  return sets;
}

}  // namespace

std::vector<Trials> seat_trials(const Trials& group, const Room& room) {
  std::vector<Trials> sittings;
  for (const Trials& set : twin_sets(group, room)) {
    const auto with_room = std::ranges::find_if(sittings, [&](Trials joined) {
      // OpenMP's threads would disturb the others' launches, and it has no placements.
      if (joined[0]->spec.api == host_api || set[0]->spec.api == host_api) return false;
      joined.insert(joined.end(), set.begin(), set.end());
      return !shortage(joined, room);
    });
    Trials& sitting = with_room == sittings.end() ? sittings.emplace_back() : *with_room;
    sitting.insert(sitting.end(), set.begin(), set.end());
  }
  return sittings;
}

}  // namespace twinkern
