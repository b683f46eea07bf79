#include "core/timing/placements.hpp"

#include <algorithm>
#include <cmath>

namespace twinkern {

bool placement_matters(const DeviceInfo& device, double buffer_bytes) {
  // The buffers of all placements live at once. The limit holds one case to an eighth of the card.
  const std::uint64_t limit =
      std::min<std::uint64_t>(256U << 20U, device.memory_bytes / (8 * max_placements));
  return device.kind == DeviceKind::gpu && buffer_bytes <= static_cast<double>(limit);
}

Timing combine_placements(const std::vector<std::vector<double>>& samples_s, double resolution_s) {
  Timing time;
  time.samples_s.resize(std::ranges::min(samples_s, {}, &std::vector<double>::size).size());
  for (const std::vector<double>& placement : samples_s) {
    time.placements_s.push_back(estimate_median(placement).median);
    for (std::size_t k = 0; k < time.samples_s.size(); ++k) {
      time.samples_s[k] += placement[k] / static_cast<double>(samples_s.size());
    }
  }
  Estimate within = estimate_median(time.samples_s);
  if (resolution_s > 0) within = no_finer_than(within, resolution_s / within.median);
  time.resolution_s = resolution_s;
  time.median_s = within.median;
  time.low_s = within.low;
  time.high_s = within.high;
  if (samples_s.size() > 1) {
    const Estimate across = estimate_geometric_mean(time.placements_s);
    time.low_s = std::min(within.low, within.median * across.low / across.median);
    time.high_s = std::max(within.high, within.median * across.high / across.median);
  }
  return time;
}

Estimate timing_ratio(const Timing& a, const Timing& b) {
  const double share = std::hypot(a.resolution_s / a.median_s, b.resolution_s / b.median_s);
  if (a.placements_s.size() < 2)
    return no_finer_than(paired_ratio(a.samples_s, b.samples_s), share);
  std::vector<double> ratios = a.placements_s;
  for (std::size_t i = 0; i < ratios.size(); ++i) ratios[i] /= b.placements_s.at(i);
  return no_finer_than(estimate_geometric_mean(ratios), share);
}

}  // namespace twinkern
