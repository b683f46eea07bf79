#include "core/analysis/run_noise.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>

namespace twinkern {
namespace {

constexpr double false_alarms = 0.025;

// These allowances cover what a run's samples cannot show, since it stays the same throughout a
// run.
constexpr double same_card = 0.01;
constexpr double other_card = 0.05;
constexpr double processor = 0.25;
constexpr double host_pace = 0.15;
constexpr double host_pace_most_s = 5e-6;
/// From this time on, the host's pace is within the allowance for one card, even if it doubles.
constexpr double shortest_steady_events_s = 1e-3;

/// A spread is the standard error of the logarithm of a time, with its degrees of freedom.
struct Spread {
  double error = 0;
  double freedom = 1;
};

/// The spread comes from the case's interval, which includes that between its placements.
Spread spread_of(const Timing& time) {
  const std::size_t count =
      time.placements_s.size() > 1 ? time.placements_s.size() : time.samples_s.size();
  const double freedom = std::max(static_cast<double>(count) - 1, 1.0);
  const double reach = std::log(std::max(time.high_s / time.median_s, time.median_s / time.low_s));
  return {reach / quantile(boost::math::students_t(freedom), 0.975), freedom};
}

/// Gives Welch's interval, widened by Bonferroni's rule, which holds for correlated errors too.
double sampling_noise(const Timing& a, const Timing& b, std::size_t cases) {
  const Spread x = spread_of(a);
  const Spread y = spread_of(b);
  const double error = std::hypot(x.error, y.error);
  if (error == 0 || !std::isfinite(error)) return error;
  const double freedom =
      1 / (std::pow(x.error / error, 4) / x.freedom + std::pow(y.error / error, 4) / y.freedom);
  const double chance = false_alarms / static_cast<double>(std::max<std::size_t>(cases, 1));
  return error * quantile(complement(boost::math::students_t(std::floor(freedom + 1e-6)), chance));
}

/// On a busy processor, the next run's median can lie wherever this run had samples.
double scatter_of(const Timing& time) {
  std::vector<double> samples = time.samples_s;
  std::ranges::sort(samples);
  const std::size_t tenth = samples.size() / 10;
  return std::log(samples[samples.size() - 1 - tenth] / samples[tenth]);
}

}  // namespace

bool is_same_device(const DeviceInfo& a, const DeviceInfo& b) {
  return a.uuid == b.uuid && a.name == b.name;
}

std::optional<std::string> why_unsteady(const CaseResult& a, const CaseResult& b) {
  for (const CaseResult* each : {&a, &b}) {
    if (!each->device || !each->time) return "it has no time in one run or both";
    if (each->device->kind != DeviceKind::gpu)
      return "a CPU was timed, whose speed moves with other programs' load";
  }
  if (a.device && b.device && !is_same_device(*a.device, *b.device))
    return "the runs were on different cards";
  for (const CaseResult* each : {&a, &b}) {
    const std::optional<Timing>& time = each->time;
    if (time && (time->timer == Timer::wall ||
                 (time->timer == Timer::events && time->median_s < shortest_steady_events_s)))
      return "the host's pace shows in times by " + name_of(time->timer);
    if (std::ranges::count(each->flags, Flag::clock_dropped) > 0)
      return "the device's clock changed during a run";
  }
  return std::nullopt;
}

double noise_between(const Timing& a, const DeviceInfo& on_a, const Timing& b,
                     const DeviceInfo& on_b, std::size_t cases) {
  const double sampling = sampling_noise(a, b, cases);
  if (on_a.kind != DeviceKind::gpu || on_b.kind != DeviceKind::gpu)
    return std::max({sampling, scatter_of(a), scatter_of(b)}) + std::log1p(processor);
  double unseen = is_same_device(on_a, on_b) ? same_card : other_card;
  if (a.timer != Timer::stamps)
    unseen += std::min(host_pace, host_pace_most_s / std::min(a.median_s, b.median_s));
  return sampling + std::log1p(unseen);
}

}  // namespace twinkern
