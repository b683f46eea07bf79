#include "core/verify/missing_comparisons.hpp"

#include <algorithm>

#include "core/analysis/comparison.hpp"
#include "core/util/group_by.hpp"

namespace twinkern {
namespace {

using TwinSet = std::vector<const CaseResult*>;

std::optional<std::string> why_missing(const CaseResult& result, const TwinSet& set) {
  const auto any = [&](bool is_own, std::optional<Status> status) {
    return std::ranges::any_of(set, [&](const CaseResult* each) {
      return (each->contender == result.contender) == is_own && (!status || each->status == status);
    });
  };
  if (result.unverified) return result.unverified;
  if (!any(false, std::nullopt) || result.time_withheld) return std::nullopt;
  if (result.status == Status::skipped) {
    const bool is_missed =
        result.pair ? !result.pair->ruled_out : any(false, Status::ok) && !any(true, Status::ok);
    if (is_missed)
      return result.contender_place > 0
                 ? "it was skipped, so it was compared with no other contender"
                 : "it was skipped, so the two APIs were not compared";
  } else if (result.status == Status::ok && result.pair && !result.verification &&
             any(false, Status::ok)) {
    return "it ran apart from the other contender, and the two were never compared";
  }
  return std::nullopt;
}

}  // namespace

std::vector<MissingComparison> missing_comparisons(const std::vector<CaseResult>& cases) {
  TwinSet asked;
  for (const CaseResult& result : cases) {
    const bool is_crossed = result.params.contains("code");
    if (!is_baseline(result.api) && !is_crossed && !(result.pair && result.pair->times_only))
      asked.push_back(&result);
  }
  std::vector<MissingComparison> missing;
  for (const TwinSet& set : group_by(asked, twin_key)) {
    for (const CaseResult* result : set) {
      if (const auto reason = why_missing(*result, set)) missing.push_back({result, *reason});
    }
  }
  return missing;
}

}  // namespace twinkern
