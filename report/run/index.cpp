#include "report/run/index.hpp"

#include <algorithm>
#include <unordered_set>

namespace twinkern {

ResultIndex::ResultIndex(const Results& results) : results_(results) {
  for (const CaseResult& result : results.cases) {
    cases_.push_back(&result);
    by_id_[result.id] = &result;
  }
  for (const Comparison& comparison : results.comparisons) {
    const CaseResult& a = find(comparison.a);
    const CaseResult& b = find(comparison.b);
    pairs_[{a.id, b.id}] = &comparison;
    if (is_baseline(b.api) && a.api != b.api) continue;
    if (a.api != b.api) {
      twin_.emplace(a.id, &comparison);
    } else {
      (a.variant == b.variant ? setting_ : first_)[a.id] = &comparison;
    }
  }
  std::unordered_set<std::string> explained;
  for (const Explanation& explanation : results.explanations) {
    for (const std::string& id : explanation.ids()) explained.insert(id);
  }
  std::ranges::copy_if(cases_, std::back_inserter(tabled_), [&](const CaseResult* result) {
    return !explained.contains(result->id) && !is_baseline(result->api);
  });
}

const Comparison* ResultIndex::between(const CaseResult& a, const CaseResult& b) const {
  const auto found = pairs_.find({a.id, b.id});
  return found == pairs_.end() ? nullptr : found->second;
}

const Comparison* ResultIndex::against_setting(const CaseResult& result) const {
  return setting_.contains(result.id) ? setting_.at(result.id) : nullptr;
}

const Comparison* ResultIndex::against_twin(const CaseResult& result) const {
  return twin_.contains(result.id) ? twin_.at(result.id) : nullptr;
}

const Comparison* ResultIndex::against_first(const CaseResult& result) const {
  return first_.contains(result.id) ? first_.at(result.id) : nullptr;
}

std::string param_of(const CaseResult& result, const std::string& name) {
  const auto found = result.params.find(name);
  return found == result.params.end() ? "" : format_value(found->second);
}

std::optional<double> rate_of(const CaseResult& result) {
  if (!result.time || !result.metrics) return std::nullopt;
  const Rate rate = result.summary.value_or(Summary()).rate;
  if (rate == Rate::iterations) return 1 / result.time->median_s;
  return rate == Rate::flops ? result.metrics->gflop_per_s : result.metrics->gb_per_s;
}

std::string ptx_file(const CaseResult& result) {
  return result.kernels.empty() ? "" : result.kernels[0].ptx.value_or("");
}

Strings device_names(const Results& results) {
  Strings names;
  for (const DeviceInfo& device : results.machine.devices) add_unique(names, device.name);
  return names;
}

const CaseResult* case_in(const Cases& cases, const std::string& api) {
  const auto found = std::ranges::find(cases, api, &CaseResult::api);
  return found == cases.end() ? nullptr : *found;
}

Strings apis_of(const Cases& cases) {
  Strings apis;
  for (const CaseResult* result : cases) add_unique(apis, result->api);
  std::ranges::sort(apis);
  return apis;
}

}  // namespace twinkern
