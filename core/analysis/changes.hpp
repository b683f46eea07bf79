#pragma once

#include "core/results/results.hpp"

// These types hold what changed from one run to another, for `compare`.
namespace twinkern {

struct CaseChange {
  const CaseResult* before = nullptr;
  const CaseResult* after = nullptr;
  /// This is the new time over the old with its noise, and is unset where there is no verdict.
  std::optional<Estimate> ratio{};
  Verdict verdict = Verdict::not_comparable;
  std::optional<std::string> reason{};  ///< This says why there is no ratio.
  std::optional<Regression> regression{};
  /// This says why the ratio cannot tell a change of the kernels from the drift between two runs.
  std::optional<std::string> not_judged{};
  Strings differences{};  ///< These are cautions, such as "the seed was 1, and is 2".
};

/// The changes point into both results, which must outlive them.
struct Changes {
  double threshold = 0;
  std::vector<CaseChange> cases{};  ///< These stand in the order of the new run.
  std::vector<const CaseResult*> only_before{};
  std::vector<const CaseResult*> only_after{};
  /// These say why the comparison falls short: a run was stopped, a case is no longer verified,
  /// or one seems slower by times that are not judged.
  Strings gaps{};

  [[nodiscard]] std::size_t count(Regression regression) const;
  [[nodiscard]] std::size_t count_not_judged() const;
  [[nodiscard]] std::size_t regressions() const {
    return count(Regression::slower) + count(Regression::fails);
  }
};

/// These are the labels of a contender of the old run and of one of the new.
struct ContenderChoice {
  std::string before;
  std::string after;
};

/// `steady` leaves out the times that move between runs by more than any allowance covers.
enum class JudgedTimes : std::uint8_t { steady, all };

/// Matches cases by their ids, or with `chosen`, the two contenders' cases of the same problem.
/// A slowdown is a regression where it is beyond both `threshold` and the noise. Throws InputError
/// for a chosen contender that its run lacks.
Changes compare_runs(const Results& before, const Results& after, double threshold,
                     const std::optional<ContenderChoice>& chosen = {},
                     JudgedTimes judged_times = JudgedTimes::steady);

/// Gives 0.03 for "3%". Throws InputError, naming `origin`.
double parse_percentage(const std::string& text, const std::string& origin);

}  // namespace twinkern
