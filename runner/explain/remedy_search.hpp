#pragma once

#include "runner/explain/versions.hpp"

namespace twinkern {

/// An Attempt is a version of the slower side, with its control: the faster side with the same
/// changes. A change that gains as much there is no cause of the gap.
struct Attempt {
  std::vector<KindChange> changes{};
  Version version{};
  double ratio = 1;  ///< The ratios are quick estimates of a version's time over its original's.
  std::optional<std::size_t> control{};
  double control_ratio = 1;

  [[nodiscard]] double net_ratio() const { return ratio / control_ratio; }
};

/// A RemedyCandidate is a remedy that is yet to be measured. It is the last change of its attempt,
/// and the others are those of `before`.
struct RemedyCandidate {
  Attempt attempt;
  Attempt before{};
};

struct SearchOutcome {
  std::vector<RemedyCandidate> candidates{};
  std::optional<Attempt> together{};
  std::optional<Attempt> patched{};
  std::vector<DismissedKind> dismissed{};
};

/// Gives the changes that the kinds propose for one side, in the order in which they are tried.
using Proposals = std::function<std::vector<KindChange>(Side)>;

/// Finds the changes that speed the slower side up, narrows each to the lines that matter, and
/// combines them. `gap` is the slower side's time over the faster side's, less 1.
SearchOutcome search_remedies(VersionSource& versions, const Proposals& proposals, double gap);

/// A change must take this share off a time, and close this share of the gap, to count.
constexpr double least_gain = 0.008;
constexpr double least_share = 0.1;

}  // namespace twinkern
