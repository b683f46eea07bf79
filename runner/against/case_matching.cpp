#include "runner/against/case_matching.hpp"

#include <unordered_map>

#include "runner/plan/cases.hpp"

namespace twinkern {
namespace {

/// Gives the names in `params` that tell one problem from another, in both runs.
Strings shared_problem_names(const std::vector<CaseResult>& stored, const WorkloadInfo& workload) {
  Strings names{"precision", "cache", "timer"};
  for (const Parameter& parameter : workload.parameters) {
    const auto has_it = [&](const CaseResult& each) {
      return each.workload == workload.name && each.params.contains(parameter.name);
    };
    if (parameter.variant.empty() && std::ranges::any_of(stored, has_it))
      names.push_back(parameter.name);
  }
  return names;
}

std::string problem_key(const CaseResult& result, const Strings& names) {
  Strings parts{result.workload, result.variant, result.contender};
  for (const std::string& name : names)
    parts.push_back(result.params.contains(name) ? format_value(result.params.at(name)) : "");
  return join(parts, "\n");
}

}  // namespace

std::vector<const CaseResult*> match_stored_cases(const std::vector<CaseSpec>& specs,
                                                  const std::vector<CaseResult>& stored,
                                                  const WorkloadInfo& workload) {
  std::unordered_map<std::string, const CaseResult*> unmatched;
  for (const CaseResult& result : stored) {
    // The crossed runs of `explain` are no contender's own kernels.
    if (!result.params.contains("code") || result.supplied) unmatched[result.id] = &result;
  }
  const Strings names = shared_problem_names(stored, workload);
  std::vector<const CaseResult*> matches(specs.size());
  std::unordered_map<std::string, std::vector<std::size_t>> left_today;
  for (std::size_t i = 0; i < specs.size(); ++i) {
    if (const auto same_id = unmatched.extract(specs[i].id)) {
      matches[i] = same_id.mapped();
    } else {
      left_today[problem_key(blank_result(specs[i]), names)].push_back(i);
    }
  }
  std::unordered_map<std::string, std::vector<const CaseResult*>> left_stored;
  for (const auto& [id, result] : unmatched)
    left_stored[problem_key(*result, names)].push_back(result);
  for (const auto& [key, places] : left_today) {
    if (places.size() == 1 && left_stored[key].size() == 1)
      matches[places[0]] = left_stored[key][0];
  }
  return matches;
}

}  // namespace twinkern
