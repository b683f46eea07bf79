#pragma once

#include <unordered_map>
#include <unordered_set>

#include "core/results/results.hpp"
#include "core/util/group_by.hpp"

namespace twinkern {

using Cases = std::vector<const CaseResult*>;

/// The index finds cases and comparisons by id. The results must outlive it.
class ResultIndex {
 public:
  explicit ResultIndex(const Results& results);

  [[nodiscard]] const Results& results() const { return results_; }
  [[nodiscard]] const Cases& cases() const { return cases_; }
  /// The contenders' own cases are all but the baselines and the crossed runs of `explain`.
  [[nodiscard]] const Cases& contender_cases() const { return of_contenders_; }
  /// The text tables leave out the baselines and the cases that an explanation shows.
  [[nodiscard]] const Cases& tabled_cases() const { return tabled_; }
  [[nodiscard]] const CaseResult& find(const std::string& id) const { return *by_id_.at(id); }

  /// Tells whether reports give each contender of the case's workload a row against the reference.
  /// Only one or two back ends' own contenders stand in columns instead, the first over the second.
  [[nodiscard]] bool uses_reference(const CaseResult& result) const {
    return workloads_with_reference_.contains(result.workload);
  }

  /// Gives the comparison of a's time over b's, whichever way round it is stored, or null.
  [[nodiscard]] const Comparison* between(const CaseResult& a, const CaseResult& b) const;
  /// Gives the case's comparison with its first twin of a later contender, or null.
  [[nodiscard]] const Comparison* against_twin(const CaseResult& result) const;
  /// Gives the comparison with its contender's first case if that is of another variant, or null.
  [[nodiscard]] const Comparison* against_first(const CaseResult& result) const;
  /// Gives the comparison with its variant's first setting or its PTX's original, or null.
  [[nodiscard]] const Comparison* against_setting(const CaseResult& result) const;

 private:
  void add_comparison(const Comparison& comparison);

  const Results& results_;
  Cases cases_;
  Cases of_contenders_;
  Cases tabled_;
  std::unordered_set<std::string> workloads_with_reference_;
  std::unordered_map<std::string, const CaseResult*> by_id_;
  std::unordered_map<std::string, const Comparison*> twin_;
  std::unordered_map<std::string, const Comparison*> first_;
  std::unordered_map<std::string, const Comparison*> setting_;
  std::map<std::pair<const CaseResult*, const CaseResult*>, Comparison> pairs_;
};

/// Gives the same comparison with `a` and `b` exchanged.
Comparison reversed(Comparison comparison);

/// Gives the parameter's value, or "" where the case has none.
std::string param_of(const CaseResult& result, const std::string& name);

/// Gives a timed case's rate in the unit of its summary, or else in GB/s.
std::optional<double> rate_of(const CaseResult& result);

/// Gives the path of the case's PTX in the result folder, or "" where it has none.
std::string ptx_file(const CaseResult& result);

/// Gives the names of the run's devices, each once.
Strings device_names(const Results& results);

/// Tells whether the run has several devices that are all the same hardware.
bool is_one_card(const Machine& machine);

/// Gives the first case of the contender with that label, or null.
const CaseResult* case_in(const Cases& cases, const std::string& contender);

/// Gives one case of each contender, in the contenders' order.
Cases one_of_each_contender(const Cases& cases);

/// Gives the word for what tells these cases' contenders apart: "API" or "contender".
std::string contender_noun(const Cases& cases);

}  // namespace twinkern
