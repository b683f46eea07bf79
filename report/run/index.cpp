#include "report/run/index.hpp"

#include <algorithm>

namespace twinkern {

ResultIndex::ResultIndex(const Results& results) : results_(results) {
  for (const CaseResult& result : results.cases) {
    cases_.push_back(&result);
    by_id_[result.id] = &result;
  }
  for (const Comparison& comparison : results.comparisons) add_comparison(comparison);
  std::unordered_set<std::string> explained;
  std::unordered_set<std::string> crossed;
  for (const Explanation& explanation : results.explanations) {
    for (const std::string& id : explanation.ids()) explained.insert(id);
    if (!explanation.shares_runtime())
      crossed.insert({explanation.a_under_b, explanation.b_under_a, explanation.b_reassembled});
  }
  for (const CaseResult* result : cases_) {
    if (is_baseline(result->api)) continue;
    if (!explained.contains(result->id)) tabled_.push_back(result);
    if (!crossed.contains(result->id)) of_contenders_.push_back(result);
  }
  for (const Cases& alike : group_by(of_contenders_, &CaseResult::workload)) {
    if (alike[0]->contender_place > 0 || one_of_each_contender(alike).size() > 2)
      workloads_with_reference_.insert(alike[0]->workload);
  }
}

void ResultIndex::add_comparison(const Comparison& comparison) {
  const CaseResult& a = find(comparison.a);
  const CaseResult& b = find(comparison.b);
  pairs_[{&a, &b}] = comparison;
  pairs_.try_emplace({&b, &a}, reversed(comparison));
  if (a.contender == b.contender) {
    (a.variant == b.variant ? setting_ : first_)[a.id] = &comparison;
  } else if (!is_baseline(b.api)) {
    twin_.emplace(a.id, &comparison);
  }
}

const Comparison* ResultIndex::between(const CaseResult& a, const CaseResult& b) const {
  const auto found = pairs_.find({&a, &b});
  return found == pairs_.end() ? nullptr : &found->second;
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

Comparison reversed(Comparison comparison) {
  std::swap(comparison.a, comparison.b);
  std::swap(comparison.low, comparison.high);
  for (double* each : {&comparison.ratio, &comparison.low, &comparison.high}) *each = 1 / *each;
  if (comparison.verdict == Verdict::faster) {
    comparison.verdict = Verdict::slower;
  } else if (comparison.verdict == Verdict::slower) {
    comparison.verdict = Verdict::faster;
  }
  return comparison;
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

bool is_one_card(const Machine& machine) {
  const std::vector<DeviceInfo>& all = machine.devices;
  return all.size() > 1 && std::all_of(all.begin() + 1, all.end(), [&](const DeviceInfo& each) {
           return same_hardware(all[0], each);
         });
}

const CaseResult* case_in(const Cases& cases, const std::string& contender) {
  const auto found = std::ranges::find(cases, contender, &CaseResult::contender);
  return found == cases.end() ? nullptr : *found;
}

Cases one_of_each_contender(const Cases& cases) {
  Cases firsts;
  for (const Cases& own : group_by(cases, &CaseResult::contender)) firsts.push_back(own[0]);
  std::ranges::sort(
      firsts, [](const CaseResult* a, const CaseResult* b) { return contender_precedes(*a, *b); });
  return firsts;
}

std::string contender_noun(const Cases& cases) {
  const auto is_listed = [](const CaseResult* each) { return each->contender_place > 0; };
  return std::ranges::any_of(cases, is_listed) ? "contender" : "API";
}

}  // namespace twinkern
