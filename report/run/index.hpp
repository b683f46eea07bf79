#pragma once

#include <unordered_map>

#include "core/results/results.hpp"
#include "core/util/group_by.hpp"

namespace twinkern {

using Cases = std::vector<const CaseResult*>;

/// Finds cases and comparisons by id. The results must outlive it.
class ResultIndex {
 public:
  explicit ResultIndex(const Results& results);

  [[nodiscard]] const Results& results() const { return results_; }
  [[nodiscard]] const Cases& cases() const { return cases_; }
  /// Less those that an explanation shows.
  [[nodiscard]] const Cases& tabled_cases() const { return tabled_; }
  [[nodiscard]] const CaseResult& find(const std::string& id) const { return *by_id_.at(id); }
  // Each of these gives a comparison in which the case is `a`, or null.
  [[nodiscard]] const Comparison* between(const CaseResult& a, const CaseResult& b) const;
  /// With its first twin in another API.
  [[nodiscard]] const Comparison* against_twin(const CaseResult& result) const;
  /// With the first case of its own API, where that is of another variant.
  [[nodiscard]] const Comparison* against_first(const CaseResult& result) const;
  /// With the first setting of its own variant, or with the original of edited PTX.
  [[nodiscard]] const Comparison* against_setting(const CaseResult& result) const;

 private:
  const Results& results_;
  Cases cases_;
  Cases tabled_;
  std::unordered_map<std::string, const CaseResult*> by_id_;
  std::unordered_map<std::string, const Comparison*> twin_;
  std::unordered_map<std::string, const Comparison*> first_;
  std::unordered_map<std::string, const Comparison*> setting_;
  std::map<std::pair<std::string, std::string>, const Comparison*> pairs_;
};

/// The parameter's value, or "" where the case has none.
std::string param_of(const CaseResult& result, const std::string& name);

/// In the unit of its summary, or else in GB/s. Nothing, without a time.
std::optional<double> rate_of(const CaseResult& result);

/// Its path in the result folder, or "" where the case has no PTX.
std::string ptx_file(const CaseResult& result);

/// Each name once.
Strings device_names(const Results& results);

/// The case of that API among them, or null.
const CaseResult* case_in(const Cases& cases, const std::string& api);

/// The APIs of the cases, in alphabetical order, which is that of `a` and `b` in a comparison.
Strings apis_of(const Cases& cases);

}  // namespace twinkern
