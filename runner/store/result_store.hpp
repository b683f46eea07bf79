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

/// Whether the case failed only because it differs from other listed contenders. That is not final,
/// since a later command may add contenders that change the majority.
bool lost_a_vote(const CaseResult& result);

/// The refusal is an InputError.
[[noreturn]] void refuse_to_resume(const std::string& why);

/// A ResultStore holds the results of a run so far, and saves them to the run's folder.
class ResultStore {
 public:
  /// `header` has everything but the cases.
  ResultStore(const ResultFolder& folder, Results header, const std::vector<CaseSpec>& specs);

  /// Takes over the finished cases of an earlier command. Cases that were skipped, or killed from
  /// outside, are tried again. Throws InputError where the earlier cases are not comparable with
  /// the new ones.
  void resume(Results earlier, const std::vector<CaseSpec>& specs, CaseInputs& inputs);

  [[nodiscard]] bool has(const std::string& id) const { return held_.contains(id); }
  [[nodiscard]] const std::vector<CaseResult>& cases() const { return results_.cases; }
  void add(CaseResult result);
  /// A result file has one set of ceilings for each device, so the ceilings of an earlier command
  /// are kept.
  void offer_ceilings(const std::map<std::string, Ceilings>& ceilings);
  [[nodiscard]] Ceilings ceilings(const std::string& key) const;
  /// Saves at once where a case was run. Skipped cases cost nothing to repeat, so they alone are
  /// saved only every few seconds.
  void checkpoint();
  /// The change is written by the next save.
  void amend(const std::function<void(Results&)>& change) { change(results_); }
  /// Saves the results, and returns them.
  const Results& close(bool complete);

 private:
  /// Keeps the stored cases of earlier kernels, where today's case is kept with them.
  void resume_against(Results& stored, const std::vector<CaseSpec>& specs);
  void save();

  const ResultFolder& folder_;
  Results results_;
  /// The map gives each requested case's position, by its id.
  std::unordered_map<std::string, std::size_t> position_by_id_;
  std::unordered_set<std::string> held_;
  bool must_save_ = false;
  Stopwatch since_save_;
};

}  // namespace twinkern
