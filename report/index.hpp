#pragma once

#include <unordered_map>

#include "core/group_by.hpp"
#include "core/results.hpp"

namespace twinkern {

using Cases = std::vector<const CaseResult*>;

/// Finds cases and comparisons by id. The results must outlive it.
class ResultIndex {
 public:
  explicit ResultIndex(const Results& results);

  [[nodiscard]] const Results& results() const { return results_; }
  [[nodiscard]] const Cases& cases() const { return cases_; }
  [[nodiscard]] const CaseResult& find(const std::string& id) const { return *by_id_.at(id); }
  /// The comparison of this case, as `a`, with its twin in another API. May be null.
  [[nodiscard]] const Comparison* against_twin(const CaseResult& result) const;
  /// The comparison of this case, as `a`, with the first case of its own API. May be null.
  [[nodiscard]] const Comparison* against_first(const CaseResult& result) const;

 private:
  const Results& results_;
  Cases cases_;
  std::unordered_map<std::string, const CaseResult*> by_id_;
  std::unordered_map<std::string, const Comparison*> twin_;
  std::unordered_map<std::string, const Comparison*> first_;
};

/// The parameter's value, or "" where the case has none.
std::string param_of(const CaseResult& result, const std::string& name);

/// The case of that API among them, or null.
const CaseResult* case_in(const Cases& cases, const std::string& api);

/// The APIs of the cases, in alphabetical order, which is that of `a` and `b` in a comparison.
Strings apis_of(const Cases& cases);

}  // namespace twinkern
