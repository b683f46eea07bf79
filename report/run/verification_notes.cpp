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
void add_reasons(Document& document, const std::string& heading,
                 const std::vector<MissingComparison>& all, bool is_whole) {
  constexpr std::size_t most_in_brief = 3;
  Strings entries;
  Strings commands;
  const auto reason_of = [](const MissingComparison& each) {
    return split_off_command(each.reason).first;
  };
  for (const auto& alike : group_by(all, reason_of)) {
    Cases cases;
    for (const MissingComparison& each : alike) cases.push_back(each.result);
    entries.push_back(ids_in(cases) + ":\n" + reason_of(alike[0]));
    const std::string command = split_off_command(alike[0].reason).second;
    if (!command.empty() && commands.size() < (is_whole ? most_in_brief : 1))
      add_unique(commands, "Next: " + command);
  }
  if (!is_whole && entries.size() > most_in_brief + 1) {
    const std::size_t more = entries.size() - most_in_brief;
    entries.resize(most_in_brief);
    entries.push_back(fmt::format("--verbose gives {} more reasons.", more));
  }
  add_list(document, heading, first_lines(std::move(entries)));
  Verbatim lines;
  for (const std::string& command : commands) lines.lines.push_back({{command}});
  if (!commands.empty()) document.emplace_back(std::move(lines));
}

std::vector<MissingComparison> reasons(const ResultIndex& index, Status status) {
  std::vector<MissingComparison> all;
  for (const CaseResult* result : index.cases()) {
    if (result->status == status) all.push_back({result, result->reason.value_or("")});
  }
  return all;
}

}  // namespace

void add_verification(Document& document, const ResultIndex& index) {
  add_checked(document, index);
  add_list(document, "Not like for like", mixed_precisions(index.results()));
  add_failures(document, index, true);
  add_skipped(document, index, true);
}

void add_checked(Document& document, const ResultIndex& index) {
  const bool has_pairs = std::ranges::any_of(
      index.cases(), [](const CaseResult* each) { return each->pair.has_value(); });
  add_list(document, has_pairs ? "Checked" : "Checked against the CPU reference",
           verification_lines(index));
}

void add_failures(Document& document, const ResultIndex& index, bool is_whole) {
  add_reasons(document, "FAILED", reasons(index, Status::failed), is_whole);
  add_reasons(document, "NOT VERIFIED", missing_comparisons(index.results().cases), is_whole);
}

void add_skipped(Document& document, const ResultIndex& index, bool is_whole) {
  std::vector<MissingComparison> skipped = reasons(index, Status::skipped);
  // The conclusion of `explain` says where its crossed cases could not run.
  if (!is_whole)
    std::erase_if(skipped, [](const auto& each) { return each.result->params.contains("code"); });
  add_reasons(document, "Skipped", skipped, is_whole);
}

}  // namespace twinkern
