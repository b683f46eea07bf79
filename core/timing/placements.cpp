#include "core/timing/placements.hpp"

#include <algorithm>
#include <cmath>

namespace twinkern {
namespace {

/// A card's temperature, and interruptions too small to count, are the same in all the placements
/// of a run, and may differ by this much in the next.
constexpr double least_reach = 0.0025;
/// A ratio that is still unclear at nearly the least reach lies on the border between two verdicts.
constexpr double border_reach = 0.0026;
/// A difference from 1 is known well enough where the interval reaches this share of it.
constexpr double share_of_difference = 0.2;

Estimate widened_to(const Estimate& estimate, double median) {
  return {median, std::min(estimate.low, median), std::max(estimate.high, median)};
}

}  // namespace

Estimate estimate_over_placements(const std::vector<double>& values) {
  return no_finer_than(estimate_geometric_mean(values), least_reach);
}

Timing combine_placements(std::vector<std::vector<double>> samples_s, double resolution_s) {
  Timing time;
  for (const std::vector<double>& placement : samples_s)
    time.placements_s.push_back(estimate_median(placement).median);
  Estimate estimate;
  if (samples_s.size() == 1) {
    estimate = estimate_median(time.samples_s = std::move(samples_s[0]));
  } else {
    // Sorting keeps a stall in any one placement out of the median.
    time.samples_s.assign(samples_s.at(0).size(), 1);
    for (std::vector<double>& placement : samples_s) {
      std::ranges::sort(placement);
      for (std::size_t k = 0; k < time.samples_s.size(); ++k)
        time.samples_s[k] *= std::pow(placement.at(k), 1 / static_cast<double>(samples_s.size()));
    }
    estimate = widened_to(estimate_over_placements(time.placements_s),
                          estimate_median(time.samples_s).median);
  }
  if (resolution_s > 0) estimate = no_finer_than(estimate, resolution_s / estimate.median);
  time.resolution_s = resolution_s;
  time.median_s = estimate.median;
  time.low_s = estimate.low;
  time.high_s = estimate.high;
  return time;
}

Estimate timing_ratio(const Timing& a, const Timing& b) {
  std::vector<double> ratios = a.placements_s;
  for (std::size_t i = 0; i < ratios.size(); ++i) ratios[i] /= b.placements_s.at(i);
  const Estimate paired =
      ratios.size() < 2 ? paired_ratio(a.samples_s, b.samples_s) : estimate_over_placements(ratios);
  return no_finer_than(widened_to(paired, a.median_s / b.median_s),
                       std::hypot(a.resolution_s / a.median_s, b.resolution_s / b.median_s));
}

bool is_settled(const Estimate& ratio, bool is_clear_enough) {
  if (judge(ratio) == Verdict::unclear) return reach_of(ratio) <= border_reach;
  return is_precise(ratio) ||
         (is_clear_enough &&
          reach_of(ratio) <= share_of_difference * std::abs(std::log(ratio.median)));
}

}  // namespace twinkern
