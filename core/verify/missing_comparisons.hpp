#pragma once

#include "core/results/results.hpp"

namespace twinkern {

/// The exit status 3 means that nothing wrong was found, but a comparison that was asked for did
/// not happen.
inline constexpr int not_compared_status = 3;

struct MissingComparison {
  const CaseResult* result = nullptr;
  std::string reason;
};

/// Gives the cases whose pass showed nothing, and those that were asked for with several contenders
/// but were skipped or never compared. A run of one contender, or of a pair file with `verify =
/// false`, asks for times only.
std::vector<MissingComparison> missing_comparisons(const std::vector<CaseResult>& cases);

}  // namespace twinkern
