#include "core/timing/statistics.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <numbers>
#include <stdexcept>

namespace twinkern {
namespace {

constexpr double precision_goal = 0.005;
constexpr double least_difference = 0.005;
constexpr double same_within = 0.01;

/// Gives how many values to leave out at each end, which is the largest k with P(Binomial(n, 1/2)
/// <= k) <= 2.5%.
std::size_t values_outside(std::size_t n) {
  double log_term = -static_cast<double>(n) * std::numbers::ln2;
  double tail = std::exp(log_term);
  for (std::size_t k = 0;; ++k) {
    log_term += std::log(static_cast<double>(n - k) / static_cast<double>(k + 1));
    tail += std::exp(log_term);
    if (tail > 0.025) return k;
  }
}

}  // namespace

Estimate estimate_median(std::vector<double> values) {
  if (values.empty()) throw std::invalid_argument("the median of no samples");
  std::ranges::sort(values);
  const std::size_t n = values.size();
  const std::size_t outside = values_outside(n);
  return {(values[(n - 1) / 2] + values[n / 2]) / 2, values[outside], values[n - 1 - outside]};
}

Estimate estimate_mean(const std::vector<double>& values) {
  if (values.size() < 2) throw std::invalid_argument("an interval from fewer than two values");
  const auto n = static_cast<double>(values.size());
  double mean = 0;
  for (const double value : values) mean += value / n;
  double variance = 0;
  for (const double value : values) variance += std::pow(value - mean, 2) / (n - 1);
  const double reach = quantile(boost::math::students_t(n - 1), 0.975) * std::sqrt(variance / n);
  return {mean, mean - reach, mean + reach};
}

Estimate estimate_geometric_mean(const std::vector<double>& values) {
  std::vector<double> logs = values;
  for (double& value : logs) value = std::log(value);
  const Estimate estimate = estimate_mean(logs);
  return {std::exp(estimate.median), std::exp(estimate.low), std::exp(estimate.high)};
}

Estimate paired_ratio(const std::vector<double>& a, const std::vector<double>& b) {
  if (a.size() != b.size()) throw std::invalid_argument("paired samples differ in number");
  std::vector<double> logs(a.size());
  for (std::size_t i = 0; i < a.size(); ++i) logs[i] = std::log(a[i] / b[i]);
  const Estimate estimate = estimate_median(std::move(logs));
  return {std::exp(estimate.median), std::exp(estimate.low), std::exp(estimate.high)};
}

Estimate no_finer_than(Estimate estimate, double share) {
  // Times and ratios are positive, and are drawn on logarithmic axes.
  estimate.low = std::min(estimate.low, estimate.median * std::max(1 - share, 0.01));
  estimate.high = std::max(estimate.high, estimate.median * (1 + share));
  return estimate;
}

bool is_precise(const Estimate& estimate) {
  return estimate.low >= estimate.median * (1 - precision_goal) &&
         estimate.high <= estimate.median * (1 + precision_goal);
}

Verdict judge(const Estimate& ratio) {
  if (ratio.high < 1 - least_difference) return Verdict::faster;
  if (ratio.low > 1 + least_difference) return Verdict::slower;
  if (ratio.low >= 1 - same_within && ratio.high <= 1 + same_within) return Verdict::same;
  return Verdict::unclear;
}

}  // namespace twinkern
