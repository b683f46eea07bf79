#include "report/index.hpp"

#include <algorithm>

namespace twinkern {

ResultIndex::ResultIndex(const Results& results) : results_(results) {
  for (const CaseResult& result : results.cases) {
    cases_.push_back(&result);
    by_id_[result.id] = &result;
  }
  for (const Comparison& comparison : results.comparisons) {
    const bool twins = find(comparison.a).api != find(comparison.b).api;
    (twins ? twin_ : first_)[comparison.a] = &comparison;
  }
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
