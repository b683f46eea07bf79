#include "core/timing/statistics.hpp"

#include <algorithm>
#include <boost/math/distributions/fisher_f.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <numbers>
#include <numeric>
#include <span>
#include <stdexcept>

namespace twinkern {
namespace {

constexpr double precision_goal = 0.005;
constexpr double least_difference = 0.005;
constexpr double same_within = 0.01;
/// Stopping as soon as an interval is narrow favours values that agree by chance, and few values do
/// so most often. Student's interval is taken at a higher confidence, so that 95% are left.
constexpr double confidence_of_few = 0.98;
constexpr double confidence_of_many = 0.96;
constexpr std::size_t many_values = 50;
constexpr std::size_t drift_stretches = 5;
constexpr double false_drift_chance = 0.01;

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

double mean_of(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

double sum_of_squares(std::span<const double> values) {
  const double mean = mean_of(values);
  double sum = 0;
  for (const double value : values) sum += std::pow(value - mean, 2);
  return sum;
}

/// Gives the means of consecutive stretches of the values, where Fisher's test shows them to differ
/// by more than independent values would. Otherwise it gives none.
std::vector<double> means_that_drift(std::span<const double> values) {
  if (values.size() < 3 * drift_stretches) return {};
  std::vector<double> means;
  double within = 0;
  for (std::size_t k = 0; k < drift_stretches; ++k) {
    const std::size_t first = k * values.size() / drift_stretches;
    const auto stretch = values.subspan(first, (k + 1) * values.size() / drift_stretches - first);
    means.push_back(mean_of(stretch));
    within += sum_of_squares(stretch);
  }
  const boost::math::fisher_f chance(drift_stretches - 1.0,
                                     static_cast<double>(values.size() - drift_stretches));
  const double between = (sum_of_squares(values) - within) / chance.degrees_of_freedom1();
  const double most = quantile(complement(chance, false_drift_chance));
  return between > most * within / chance.degrees_of_freedom2() ? means : std::vector<double>();
}

}  // namespace

Estimate estimate_median(std::vector<double> values) {
  if (values.empty()) throw std::invalid_argument("the median of no samples");
  std::ranges::sort(values);
  const std::size_t n = values.size();
  const std::size_t outside = values_outside(n);
  return {(values[(n - 1) / 2] + values[n / 2]) / 2, values[outside], values[n - 1 - outside]};
}

Estimate estimate_mean(const std::vector<double>& values, double confidence) {
  if (values.size() < 2) throw std::invalid_argument("an interval from fewer than two values");
  const auto n = static_cast<double>(values.size());
  const double mean = mean_of(values);
  const double reach = quantile(boost::math::students_t(n - 1), (1 + confidence) / 2) *
                       std::sqrt(sum_of_squares(values) / (n - 1) / n);
  return {mean, mean - reach, mean + reach};
}

Estimate estimate_geometric_mean(const std::vector<double>& values) {
  std::vector<double> logs = values;
  for (double& value : logs) value = std::log(value);
  const Estimate all =
      estimate_mean(logs, logs.size() < many_values ? confidence_of_few : confidence_of_many);
  double reach = all.high - all.median;
  if (const std::vector<double> means = means_that_drift(logs); !means.empty()) {
    const Estimate stretches = estimate_mean(means);
    reach = std::max(reach, stretches.high - stretches.median);
  }
  return {std::exp(all.median), std::exp(all.median - reach), std::exp(all.median + reach)};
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

double reach_of(const Estimate& estimate) {
  return std::max(1 - estimate.low / estimate.median, estimate.high / estimate.median - 1);
}

bool is_precise(const Estimate& estimate) { return reach_of(estimate) <= precision_goal; }

Verdict judge(const Estimate& ratio) {
  if (ratio.high < 1 - least_difference) return Verdict::faster;
  if (ratio.low > 1 + least_difference) return Verdict::slower;
  if (ratio.low >= 1 - same_within && ratio.high <= 1 + same_within) return Verdict::same;
  return Verdict::unclear;
}

}  // namespace twinkern
