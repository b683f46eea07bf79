#pragma once

#include <functional>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "core/system/host.hpp"
#include "runner/store/case_inputs.hpp"
#include "runner/store/result_folder.hpp"

namespace twinkern {

/// Throws InputError.
[[noreturn]] void refuse_to_resume(const std::string& why);

/// The results of a run so far, kept in step with its folder.
class ResultStore {
 public:
  /// `header` has all but the cases.
  ResultStore(const ResultFolder& folder, Results header, const std::vector<CaseSpec>& specs);

  /// Takes over the finished cases of an earlier command. Those that were skipped, or killed from
  /// outside, are tried again. Throws InputError where they could not stand beside the new ones.
  void resume(Results earlier, const std::vector<CaseSpec>& specs, CaseInputs& inputs);

  [[nodiscard]] bool has(const std::string& id) const { return held_.contains(id); }
  [[nodiscard]] const std::vector<CaseResult>& cases() const { return results_.cases; }
  void add(CaseResult result);
  /// One file has one set of ceilings, so those of an earlier command stand.
  void offer_ceilings(const std::map<std::string, Ceilings>& ceilings);
  [[nodiscard]] Ceilings ceilings(const std::string& key) const;
  /// At once where a case was run; skips alone cost nothing to repeat, and are saved now and then.
  void checkpoint();
  /// For what is worked out from the finished cases.
  void amend(const std::function<void(Results&)>& change) { change(results_); }
  /// Saves, and gives what was saved.
  const Results& close(bool complete);

 private:
  void save();

  const ResultFolder& folder_;
  Results results_;
  std::unordered_map<std::string, std::size_t> rank_;  ///< the order of the cases asked for
  std::unordered_set<std::string> held_;
  bool must_save_ = false;
  Stopwatch since_save_;
};

}  // namespace twinkern
