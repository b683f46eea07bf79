#pragma once

#include "core/results/results.hpp"

// What changed from one run to another, as `compare` tells it.
namespace twinkern {

enum class Regression : std::uint8_t { slower, fails };
inline Strings enum_names(Regression /*tag*/) { return {"slower", "fails"}; }

struct CaseChange {
  const CaseResult* before = nullptr;
  const CaseResult* after = nullptr;
  /// The new time over the old, with the noise around it. None, where there can be no verdict.
  std::optional<Estimate> ratio{};
  Verdict verdict = Verdict::not_comparable;
  std::optional<std::string> reason{};  ///< why there is no ratio
  std::optional<Regression> regression{};
  Strings differences{};  ///< what else to know of the two: "the seed was 1, and is 2"
};

/// It points into both results, which must outlive it.
struct Changes {
  double threshold = 0;
  std::vector<CaseChange> cases{};  ///< in the order of the new run
  std::vector<const CaseResult*> only_before{};
  std::vector<const CaseResult*> only_after{};
  /// Why the comparison falls short: a run was stopped, or a case is no longer verified.
  Strings gaps{};

  [[nodiscard]] std::size_t count(Regression regression) const;
  [[nodiscard]] std::size_t regressions() const {
    return count(Regression::slower) + count(Regression::fails);
  }
};

/// Matches cases by their ids. A slowdown is a regression beyond both `threshold` and the noise.
Changes compare_runs(const Results& before, const Results& after, double threshold);

/// 0.03 of "3%". Throws InputError, naming `origin`.
double parse_percentage(const std::string& text, const std::string& origin);

}  // namespace twinkern
