#include "core/comparison.hpp"

#include <map>
#include <stdexcept>

#include "core/group_by.hpp"
#include "core/placements.hpp"

namespace twinkern {
namespace {

Comparison compare(const CaseResult& a, const CaseResult& b) {
  if (!a.time || !b.time || !a.device || !b.device) {
    throw std::logic_error("a case without a time is being compared");
  }
  const Timing& ta = *a.time;
  const Timing& tb = *b.time;
  const bool paired = ta.sitting == tb.sitting && ta.samples_s.size() == tb.samples_s.size() &&
                      ta.placements_s.size() == tb.placements_s.size();
  const Estimate ratio =
      paired ? timing_ratio(ta, tb)
             : Estimate{ta.median_s / tb.median_s, ta.low_s / tb.high_s, ta.high_s / tb.low_s};
  auto reason = why_not_comparable(*a.device, *b.device);
  if (!reason && ta.timer != tb.timer) reason = "the timers differ";
  if (!reason && !paired) reason = "they were not sampled in the same rounds";
  const Verdict verdict = reason ? Verdict::not_comparable : judge(ratio);
  return {a.id, b.id, ratio.median, ratio.low, ratio.high, verdict, reason};
}

}  // namespace

bool are_twins(const CaseResult& a, const CaseResult& b) {
  return a.api != b.api && a.group == b.group && a.variant == b.variant && a.params == b.params;
}

std::vector<IndexPair> comparison_pairs(const std::vector<const CaseResult*>& group) {
  std::vector<IndexPair> pairs;
  for (std::size_t a = 0; a < group.size(); ++a) {
    for (std::size_t b = 0; b < group.size(); ++b) {
      if (group[a]->api < group[b]->api && are_twins(*group[a], *group[b]))
        pairs.emplace_back(a, b);
    }
  }
  std::map<std::string, std::size_t> first_of_api;
  for (std::size_t a = 0; a < group.size(); ++a) {
    const auto [first, is_first] = first_of_api.try_emplace(group[a]->api, a);
    if (!is_first) pairs.emplace_back(a, first->second);
  }
  return pairs;
}

std::optional<std::string> why_not_comparable(const DeviceInfo& a, const DeviceInfo& b) {
  if (a.kind == DeviceKind::emulated || b.kind == DeviceKind::emulated) {
    return "an emulator's times say nothing about a device";
  }
  if (!same_hardware(a, b)) return "the two APIs ran on different devices";
  return std::nullopt;
}

std::vector<Comparison> compare_cases(const std::vector<CaseResult>& cases) {
  std::vector<const CaseResult*> timed;
  for (const CaseResult& result : cases) {
    if (result.status == Status::ok) timed.push_back(&result);
  }
  std::vector<Comparison> comparisons;
  for (const auto& group : group_by(timed, &CaseResult::group)) {
    for (const auto& [a, b] : comparison_pairs(group)) {
      comparisons.push_back(compare(*group[a], *group[b]));
    }
  }
  return comparisons;
}

}  // namespace twinkern
