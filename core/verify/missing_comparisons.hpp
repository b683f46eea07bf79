#pragma once

#include "core/results/results.hpp"

namespace twinkern {

/// Nothing wrong was found, but a comparison that was asked for did not happen.
inline constexpr int not_compared_status = 3;

struct MissingComparison {
  const CaseResult* result = nullptr;
  std::string reason;
};

/// The cases whose pass showed nothing, and those that were asked for in both APIs and skipped in
/// one. A run of one API, or of a pair file with `verify = false`, asks for times only.
std::vector<MissingComparison> missing_comparisons(const std::vector<CaseResult>& cases);

}  // namespace twinkern
