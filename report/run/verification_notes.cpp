#include <fmt/format.h>

#include <algorithm>

#include "core/verify/missing_comparisons.hpp"
#include "core/verify/mixed_precision.hpp"
#include "report/run/cells.hpp"
#include "report/run/parts.hpp"

namespace twinkern {
namespace {

constexpr std::size_t most_named = 4;

std::string ids_in(const Cases& cases) {
  Strings ids;
  for (const CaseResult* result : cases) ids.push_back(result->id);
  return some_of(ids, most_named);
}

std::string describe_verifications(const Cases& alike) {
  const Verification* worst = nullptr;
  for (const CaseResult* result : alike) {
    if (result->verification &&
        (worst == nullptr || result->verification->shown_error() > worst->shown_error()))
      worst = &*result->verification;
  }
  if (worst == nullptr) {
    const std::optional<PairRecord>& pair = alike[0]->pair;
    const bool is_asked = pair && pair->times_only;
    return fmt::format("NOT VERIFIED, {}: {}",
                       is_asked ? "as the pair file asks" : "for want of a reference",
                       ids_in(alike));
  }
  const std::string start =
      fmt::format("{} {}, {}: {}", alike[0]->workload, param_of(*alike[0], "precision"),
                  worst->scope, count_of(alike.size(), "case"));
  if (alike[0]->pair && worst->error == 0) return start + ", all equal.";
  return fmt::format("{}, largest error {} ({}{}).", start, worst->in_unit(worst->error),
                     alike[0]->pair ? "allowed there: " : "tolerance ",
                     worst->in_unit(worst->tolerance));
}

Strings verification_lines(const ResultIndex& index) {
  Cases ok = index.cases();
  std::erase_if(ok, [](const CaseResult* result) {
    return (result->status != Status::ok && !result->time_withheld) || result->unverified;
  });
  const auto key = [](const CaseResult& result) -> std::string {
    if (!result.verification) return result.pair && result.pair->times_only ? "times only" : "";
    return join({result.workload, param_of(result, "precision"), result.verification->scope}, "\n");
  };
  Strings lines;
  for (const Cases& alike : group_by(ok, key)) lines.push_back(describe_verifications(alike));
  return lines;
}

/// Cases with the same reason, such as twins that disagree, share one entry.
Strings by_reason(const std::vector<MissingComparison>& all) {
  Strings lines;
  for (const auto& alike : group_by(all, &MissingComparison::reason)) {
    Cases cases;
    for (const MissingComparison& each : alike) cases.push_back(each.result);
    lines.push_back(ids_in(cases) + ":\n" + trim(alike[0].reason));
  }
  return first_lines(std::move(lines));
}

Strings reasons(const ResultIndex& index, Status status) {
  std::vector<MissingComparison> all;
  for (const CaseResult* result : index.cases()) {
    if (result->status == status) all.push_back({result, result->reason.value_or("")});
  }
  return by_reason(all);
}

}  // namespace

void add_verification(Document& document, const ResultIndex& index) {
  const bool has_pairs = std::ranges::any_of(
      index.cases(), [](const CaseResult* each) { return each->pair.has_value(); });
  add_list(document, has_pairs ? "Checked" : "Checked against the CPU reference",
           verification_lines(index));
  add_list(document, "Not like for like", mixed_precisions(index.results()));
  add_list(document, "Skipped", reasons(index, Status::skipped));
  add_list(document, "NOT VERIFIED", by_reason(missing_comparisons(index.results().cases)));
  add_list(document, "FAILED", reasons(index, Status::failed));
}

}  // namespace twinkern
