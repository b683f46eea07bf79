#pragma once

#include <cmath>
#include <span>

#include "benchmarks/target.hpp"
#include "core/results/results.hpp"

namespace twinkern {

struct Goal {
  std::string group;
  double least;
  std::string baseline{};
};

/// The APIs whose kernels the run holds. Baselines are left out, since they have no targets.
inline Strings apis_of(const Results& results) {
  Strings apis;
  for (const CaseResult& each : results.cases) {
    if (!is_baseline(each.api) && std::ranges::count(apis, each.api) == 0) apis.push_back(each.api);
  }
  return apis;
}

/// Gives the hardest comparison with a baseline among those that `counts(ours, baseline)` accepts,
/// or null where there is none.
template <class Counts>
const Comparison* hardest_comparison(const Results& results, const Counts& counts) {
  const Comparison* hardest = nullptr;
  for (const Comparison& each : results.comparisons) {
    const CaseResult& other = find_case(results, each.b);
    if (each.reason || !is_baseline(other.api) || !counts(find_case(results, each.a), other))
      continue;
    if (hardest == nullptr || each.ratio > hardest->ratio) hardest = &each;
  }
  return hardest;
}

/// Where the goal names no baseline, the fastest on the same card counts, as a user would pick it.
inline void score_against_baseline(Scorecard& card, const Results& results, const Goal& goal,
                                   const std::string& api) {
  const Comparison* const hardest =
      hardest_comparison(results, [&](const CaseResult& ours, const CaseResult& baseline) {
        return ours.api == api && ours.group.starts_with(goal.group) &&
               (goal.baseline.empty() || baseline.api == goal.baseline);
      });
  const std::string target = fmt::format("{} or more", goal.least);
  if (hardest == nullptr) return card.add(goal.group + ": no baseline ran", target, false);
  card.add(fmt::format("{} in {}: {:.3f} ({:.3f} to {:.3f}) times the speed of {}", goal.group, api,
                       1 / hardest->ratio, 1 / hardest->high, 1 / hardest->low,
                       find_case(results, hardest->b).variant),
           target, 1 / hardest->ratio >= goal.least);
}

inline void score_against_ceiling(Scorecard& card, const Results& results, const Goal& goal,
                                  const std::string& api) {
  const auto found = std::ranges::find_if(results.cases, [&](const CaseResult& each) {
    return each.workload == goal.group && each.api == api;
  });
  const double share =
      found == results.cases.end() ? 0 : found->metrics.value_or(Metrics()).of_ceiling.value_or(0);
  card.add(fmt::format("{} in {}: {:.3f} of the peak", goal.group, api, share),
           fmt::format("{} or more", goal.least), share >= goal.least);
}

/// Each other API is held against the first, since a run compares the cases in that order.
inline void score_api_gaps(Scorecard& card, const Results& results) {
  const Strings apis = apis_of(results);
  for (const CaseResult& first : results.cases) {
    if (first.api != apis.at(0)) continue;
    for (const std::string& api : std::span(apis).subspan(1)) {
      const auto found = std::ranges::find_if(results.comparisons, [&](const Comparison& each) {
        return each.a == first.id && find_case(results, each.b).api == api &&
               find_case(results, each.b).variant == first.variant && !each.reason;
      });
      const double ratio = found == results.comparisons.end() ? HUGE_VAL : found->ratio;
      card.add(fmt::format("{}: {} takes {:.3f} of the time of {}", first.group,
                           first.variant + " in " + first.api, ratio, api),
               "within 3%", std::max(ratio, 1 / ratio) <= 1.03);
    }
  }
}

}  // namespace twinkern
