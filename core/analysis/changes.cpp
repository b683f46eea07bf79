#include "core/analysis/changes.hpp"

#include <fmt/core.h>

#include <charconv>
#include <cmath>
#include <unordered_map>
#include <unordered_set>

#include "core/analysis/comparison.hpp"
#include "core/analysis/run_noise.hpp"
#include "core/util/group_by.hpp"

namespace twinkern {
namespace {

std::optional<std::string> why_no_ratio(const CaseResult& a, const CaseResult& b) {
  if (!a.time || !b.time || !a.device || !b.device) return "it has no time in one run or both";
  for (const DeviceInfo* device : {&*a.device, &*b.device}) {
    if (auto reason = why_not_comparable(*device, *device)) return reason;
    if (device->interpreted) return "an interpreter's times say nothing about a device";
  }
  if (a.time->timer != b.time->timer) {
    return fmt::format("the timer was {}, and is {}", name_of(a.time->timer),
                       name_of(b.time->timer));
  }
  if (a.time->iteration != b.time->iteration)
    return fmt::format("one {} was timed, and now one {}", a.time->iteration, b.time->iteration);
  return std::nullopt;
}

Strings differences_of(const CaseResult& a, const CaseResult& b) {
  Strings found;
  const auto note = [&](const std::string& what, const std::string& was, const std::string& is) {
    if (was != is) found.push_back(fmt::format("{} was {}, and is {}", what, was, is));
  };
  if (a.device && b.device) {
    note("the device", a.device->name, b.device->name);
    if (a.device->name == b.device->name && !is_same_device(*a.device, *b.device))
      found.push_back("the device is another " + b.device->name);
    note("the runtime", a.device->runtime, b.device->runtime);
  }
  if (a.build && b.build && (!b.device || b.build->compiler != b.device->runtime))
    note("the compiler", a.build->compiler, b.build->compiler);
  note("the seed", std::to_string(a.seed), std::to_string(b.seed));
  // An id leaves out what is at its default, and defaults can change.
  Params all = a.params;
  all.insert(b.params.begin(), b.params.end());
  for (const auto& param : all) {
    const auto value_in = [&](const CaseResult& result) {
      return result.params.contains(param.first) ? format_value(result.params.at(param.first))
                                                 : "not set";
    };
    note(param.first, value_in(a), value_in(b));
  }
  if (!a.time || !b.time) return found;
  if (!b.verification) found.emplace_back("the new run did not verify the answer");
  for (const auto& [result, age] : {std::pair(&a, "old"), std::pair(&b, "new")}) {
    if (std::ranges::count(result->flags, Flag::clock_dropped) > 0)
      found.push_back(fmt::format("the device's clock changed during the {} run", age));
  }
  return found;
}

/// Every run measures the copy ceiling alike, so a change in it shows that the machine changed.
void note_ceiling(CaseChange& change, const Machine& before, const Machine& after) {
  if (change.reason || !change.before->device || !change.after->device ||
      is_baseline(change.after->api))
    return;
  const auto copy_rate = [](const Machine& machine, const DeviceInfo& device) {
    const auto found = machine.ceilings.find(device.key());
    return found == machine.ceilings.end() ? 0 : found->second.copy_gb_per_s;
  };
  const double was = copy_rate(before, *change.before->device);
  const double is = copy_rate(after, *change.after->device);
  if (was > 0 && is > 0 && std::max(was / is, is / was) > 1.05) {
    change.differences.push_back(
        fmt::format("the device copied {:.0f} GB/s, and now {:.0f} GB/s", was, is));
  }
}

std::optional<std::string> why_no_longer_verified(const CaseResult& a, const CaseResult& b) {
  if (a.status != Status::ok || !a.verification || b.status == Status::failed || b.verification)
    return std::nullopt;
  if (b.status == Status::skipped) return "it was skipped";
  return b.unverified.value_or("it had nothing to be compared with");
}

bool is_slowdown(const Estimate& ratio, double threshold) {
  return ratio.low > 1 && ratio.median > 1 + threshold;
}

void judge_change(CaseChange& change, std::size_t judged, double threshold,
                  JudgedTimes judged_times) {
  const CaseResult& a = *change.before;
  const CaseResult& b = *change.after;
  if (b.status == Status::failed && a.status != Status::failed)
    change.regression = Regression::fails;
  if (change.reason || !a.time || !b.time || !a.device || !b.device) return;
  const double ratio = b.time->median_s / a.time->median_s;
  const double noise = std::exp(noise_between(*a.time, *a.device, *b.time, *b.device, judged));
  const Estimate& estimate = change.ratio.emplace(Estimate{ratio, ratio / noise, ratio * noise});
  if (judged_times == JudgedTimes::steady) change.not_judged = why_unsteady(a, b);
  if (change.not_judged) {
    change.verdict = Verdict::unclear;
  } else if (estimate.low > 1) {
    change.verdict = Verdict::slower;
    if (is_slowdown(estimate, threshold)) change.regression = Regression::slower;
    if (b.device->kind == DeviceKind::cpu)
      change.differences.emplace_back("a CPU was timed, which other programs slow down too");
  } else if (estimate.high < 1) {
    change.verdict = Verdict::faster;
  } else {
    const bool is_narrow = estimate.high <= 1 + threshold && estimate.low * (1 + threshold) >= 1;
    change.verdict = is_narrow ? Verdict::same : Verdict::unclear;
  }
}

using CaseList = std::vector<const CaseResult*>;

CaseList chosen_cases(const Results& results, const std::string* label, const char* age) {
  CaseList cases;
  Strings labels;
  for (const CaseResult& result : results.cases) {
    add_unique(labels, result.contender);
    if (label == nullptr || result.contender == *label) cases.push_back(&result);
  }
  if (label != nullptr && cases.empty())
    throw InputError(
        fmt::format("in the {} run: {}", age, unknown_name("contender", *label, labels)));
  return cases;
}

std::string id_without_contender(const CaseResult& result) {
  const std::string start = result.workload + '/' + result.variant + '/';
  if (!result.id.starts_with(start + result.contender)) return result.id;
  return start + result.id.substr(start.size() + result.contender.size());
}

/// `code` and `ptx` stay in this id, since such a case runs other code than its contender's.
std::string id_without_compile_settings(const CaseResult& result) {
  std::string id = id_without_contender(result);
  for (const auto& [name, value] : result.params) {
    if (is_compile_label(name) && name != "code" && name != "ptx")
      id = replace_all(id, fmt::format("/{}={}", name, format_value(value)), "");
  }
  return id;
}

/// Maps a case of the new run to its match in the old.
using Matches = std::unordered_map<const CaseResult*, const CaseResult*>;

/// Matches two cases where each is the only one of its run with their key.
void match_by(Matches& matches, const CaseList& before, const CaseList& after,
              const std::function<std::string(const CaseResult&)>& key) {
  std::unordered_map<std::string, const CaseResult*> old;
  for (const CaseList& alike : group_by(before, key)) {
    if (alike.size() == 1) old[key(*alike[0])] = alike[0];
  }
  for (const CaseList& alike : group_by(after, key)) {
    const auto found = old.find(key(*alike[0]));
    if (alike.size() == 1 && found != old.end()) matches.emplace(alike[0], found->second);
  }
}

Changes match_cases(const Results& old_run, const Results& new_run,
                    const std::optional<ContenderChoice>& chosen) {
  const CaseList before = chosen_cases(old_run, chosen ? &chosen->before : nullptr, "old");
  const CaseList after = chosen_cases(new_run, chosen ? &chosen->after : nullptr, "new");
  Matches matches;
  if (chosen && chosen->before != chosen->after) {
    match_by(matches, before, after, id_without_contender);
    // Each contender may have an `arch` or a compiler of its own, which is part of its ids.
    match_by(matches, before, after, id_without_compile_settings);
  } else {
    match_by(matches, before, after, &CaseResult::id);
  }
  Changes changes;
  std::unordered_set<const CaseResult*> matched;
  for (const CaseResult* result : after) {
    if (!matches.contains(result)) {
      changes.only_after.push_back(result);
      continue;
    }
    const CaseResult* old = matches.at(result);
    matched.insert(old);
    changes.cases.push_back({.before = old,
                             .after = result,
                             .reason = why_no_ratio(*old, *result),
                             .differences = differences_of(*old, *result)});
  }
  std::ranges::copy_if(before, std::back_inserter(changes.only_before),
                       [&](const CaseResult* result) { return !matched.contains(result); });
  return changes;
}

}  // namespace

std::size_t Changes::count(Regression regression) const {
  return std::ranges::count(cases, std::optional(regression), &CaseChange::regression);
}

std::size_t Changes::count_not_judged() const {
  return std::ranges::count_if(cases,
                               [](const CaseChange& each) { return each.not_judged.has_value(); });
}

Changes compare_runs(const Results& before, const Results& after, double threshold,
                     const std::optional<ContenderChoice>& chosen, JudgedTimes judged_times) {
  Changes changes = match_cases(before, after, chosen);
  changes.threshold = threshold;
  const std::size_t judged =
      std::ranges::count_if(changes.cases, [](const CaseChange& each) { return !each.reason; });
  for (CaseChange& change : changes.cases) {
    note_ceiling(change, before.machine, after.machine);
    judge_change(change, judged, threshold, judged_times);
    if (const auto why = why_no_longer_verified(*change.before, *change.after))
      changes.gaps.push_back(change.after->id + " was verified, and no longer is: " + *why);
    if (change.not_judged && change.ratio && is_slowdown(*change.ratio, threshold))
      changes.gaps.push_back(change.after->id + " seems slower, but its times are not judged");
    if (change.before->time_withheld || change.after->time_withheld)
      changes.gaps.push_back(change.after->id + " had its time withheld in one run");
  }
  for (const auto& [results, age] : {std::pair(&before, "old"), std::pair(&after, "new")}) {
    if (!results->complete)
      changes.gaps.push_back(fmt::format("the {} run was stopped before its last case", age));
  }
  return changes;
}

double parse_percentage(const std::string& text, const std::string& origin) {
  double percent = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), percent);
  // Without the percent sign, 0.5 could be a half or half a percent.
  const std::string unit = trim(end);
  if (error != std::errc() || !std::isfinite(percent) || percent < 0 ||
      (unit != "%" && (!unit.empty() || percent != 0)))
    throw InputError(fmt::format("{}: '{}' is no percentage; write it like 3%", origin, text));
  return percent / 100;
}

}  // namespace twinkern
