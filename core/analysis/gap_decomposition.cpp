#include "core/analysis/gap_decomposition.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <valarray>

namespace twinkern {
namespace {

constexpr std::size_t stretches = 10;

using Repeats = std::valarray<double>;

/// Gives repeated estimates of one time: the median of each placement, or of each stretch of
/// rounds. A median keeps out a stall, and the means of the repeats, unlike medians, add up.
Repeats repeats_of(const Timing& time, bool wall) {
  const bool is_own = !wall || time.timer == Timer::wall;
  const std::vector<double>& placements = is_own ? time.placements_s : time.wall_placements_s;
  if (placements.size() > 1) return {placements.data(), placements.size()};
  const std::vector<double>& samples = is_own ? time.samples_s : time.wall_samples_s;
  Repeats repeats(stretches);
  for (std::size_t k = 0; k < stretches; ++k) {
    const double* first = samples.data() + k * samples.size() / stretches;
    const double* last = samples.data() + (k + 1) * samples.size() / stretches;
    repeats[k] = estimate_median({first, last}).median;
  }
  return repeats;
}

/// The interval is no finer than the device's clock was for the times that the repeats come from.
Difference estimate(const Repeats& repeats, const std::vector<const Timing*>& by_device = {}) {
  const Estimate mean = estimate_mean({std::begin(repeats), std::end(repeats)});
  double least_s = 0;
  for (const Timing* time : by_device) least_s = std::hypot(least_s, time->resolution_s);
  return {mean.median, std::min(mean.low, mean.median - least_s),
          std::max(mean.high, mean.median + least_s)};
}

Cause cause_of(const GapDecomposition& decomposition) {
  const Verdict verdict = judge(decomposition.gap, decomposition);
  if (verdict == Verdict::same) return Cause::none;
  Cause cause = Cause::unclear;
  if (verdict == Verdict::unclear) return cause;
  double largest_s = 0;
  for (const auto& [name, part] : decomposition.parts()) {
    if (!part || judge(*part, decomposition) != verdict || std::abs(part->mean_s) <= largest_s)
      continue;
    largest_s = std::abs(part->mean_s);
    cause = name;
  }
  return cause;
}

/// Divides the step from b to b under a's runtime into the assembler's part, the runtime's on the
/// device, and the launch cost.
void split_runtime(const CrossedTimes& times, bool wall, GapDecomposition& decomposition) {
  const bool has_device_times = times.a->timer != Timer::wall;
  const auto step = [&](const Timing* from, const Timing* to) -> Repeats {
    return repeats_of(*to, false) - repeats_of(*from, false);
  };
  const auto measured = [&](const Timing* from, const Timing* to) {
    return has_device_times ? estimate(step(from, to), {from, to}) : estimate(step(from, to));
  };
  decomposition.runtime = measured(times.b, times.b_under_a);
  if (const Timing* between = times.b_reassembled) {
    decomposition.runtime = measured(times.b, between);
    decomposition.assembler = measured(between, times.b_under_a);
    if (times.is_reassembled_in_b_runtime)
      std::swap(decomposition.runtime, decomposition.assembler);
  }
  if (!wall || !has_device_times) return;
  const Repeats by_wall = repeats_of(*times.b_under_a, true) - repeats_of(*times.b, true);
  decomposition.launch =
      estimate(by_wall - step(times.b, times.b_under_a), {times.b_under_a, times.b});
}

GapDecomposition decompose_by(const CrossedTimes& times, bool wall) {
  const Repeats b = repeats_of(*times.b, wall);
  const Repeats gap = repeats_of(*times.a, wall) - b;
  const auto part = [&](const Repeats& repeats, const std::vector<const Timing*>& sources) {
    return wall ? estimate(repeats) : estimate(repeats, sources);
  };
  GapDecomposition decomposition{wall ? Timer::wall : times.a->timer, estimate(b).mean_s,
                                 part(gap, {times.a, times.b})};
  if (times.a_under_b == times.a) {
    decomposition.code = decomposition.gap;
    decomposition.accounted = true;
  } else if (times.a_under_b != nullptr && times.b_under_a != nullptr) {
    const Repeats code = repeats_of(*times.a_under_b, wall) - b;
    const Repeats runtime = repeats_of(*times.b_under_a, wall) - b;
    decomposition.code = part(code, {times.a_under_b, times.b});
    split_runtime(times, wall, decomposition);
    const Difference rest = decomposition.remainder.emplace(
        part(gap - code - runtime, {times.a, times.b, times.a_under_b, times.b_under_a}));
    decomposition.accounted =
        (rest.low_s <= 0 && rest.high_s >= 0) ||
        std::abs(rest.mean_s) <= decomposition.gap.high_s - decomposition.gap.mean_s;
  }
  decomposition.cause = cause_of(decomposition);
  return decomposition;
}

}  // namespace

void decompose_gap(const CrossedTimes& times, Explanation& explanation) {
  if (times.a->timer != Timer::wall) explanation.device = decompose_by(times, false);
  explanation.wall = decompose_by(times, true);
}

std::vector<KernelGap> kernel_gaps(const Explanation& explanation, const CaseResult& a,
                                   const CaseResult& b) {
  if (explanation.kernels.size() != std::max(a.kernels.size(), b.kernels.size())) return {};
  const auto time_in = [](const CaseResult& result, const std::string& name) {
    const auto found = std::ranges::find(result.kernels, name, &KernelRecord::name);
    return found == result.kernels.end() ? std::nullopt : found->time;
  };
  std::vector<KernelGap> gaps;
  for (const KernelDifference& kernel : explanation.kernels) {
    const std::string b_name = kernel.b_name.value_or(kernel.name);
    const std::optional<KernelTime> in_a = time_in(a, kernel.name);
    const std::optional<KernelTime> in_b = time_in(b, b_name);
    if (!in_a || !in_b) return {};
    gaps.push_back({kernel.name, b_name, in_a->all_s - in_b->all_s});
  }
  return gaps;
}

std::string signed_seconds(double seconds) {
  return (seconds < 0 ? '-' : '+') + format_seconds(std::abs(seconds));
}

std::string signed_percent(double seconds, const GapDecomposition& decomposition) {
  const double percent = 100 * seconds / decomposition.b_s;
  return fmt::format("{:+.{}f}%", percent, std::abs(percent) < 10 ? 2 : 1);
}

std::string with_interval(const Difference& part, const GapDecomposition& decomposition) {
  return fmt::format("{} ({} to {})", signed_percent(part.mean_s, decomposition),
                     signed_percent(part.low_s, decomposition),
                     signed_percent(part.high_s, decomposition));
}

Verdict judge(const Difference& difference, const GapDecomposition& decomposition) {
  const auto ratio = [&](double seconds) { return 1 + seconds / decomposition.b_s; };
  return judge(
      Estimate{ratio(difference.mean_s), ratio(difference.low_s), ratio(difference.high_s)});
}

}  // namespace twinkern
