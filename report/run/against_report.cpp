#include <fmt/core.h>

#include <algorithm>

#include "core/analysis/against.hpp"
#include "report/report.hpp"
#include "report/run/case_tables.hpp"
#include "report/run/parts.hpp"

namespace twinkern {
namespace {

std::string interval_in_percent(const KernelChange& change) {
  if (!change.low || !change.high) return "";
  return change_in_percent(*change.low) + " to " + change_in_percent(*change.high);
}

Cell against_verdict_cell(const KernelChange& change) {
  if (!change.regression) return {name_of(change.verdict), verdict_tone(change.verdict)};
  if (change.regression == Regression::slower) return {"REGRESSION", Tone::bad};
  return {change.regression == Regression::fails ? "FAILS" : "ANSWER CHANGED", Tone::bad};
}

/// Names what differs besides the source, as in "block 256 to 64".
std::string changed_settings(const CaseResult& now, const CaseResult* earlier) {
  if (earlier == nullptr) return "";
  Strings found;
  for (const std::string& name : labels_of({earlier, &now}).varying) {
    const std::string was = label_of(*earlier, name);
    const std::string is = label_of(now, name);
    if (was != is) found.push_back(fmt::format("{} {} to {}", name, was, is.empty() ? "none" : is));
  }
  const std::string before = instructions_cell(earlier).text;
  const std::string after = instructions_cell(&now).text;
  if (before != after && !earlier->kernels.empty() && !before.empty() && !after.empty() &&
      !now.kernels.empty())
    found.push_back(fmt::format("PTX {} to {}", before, after));
  return join(found, ", ");
}

/// Earlier kernels that give another answer are not timed, though nothing shows them to be wrong.
Cell earlier_time_cell(const CaseResult* earlier, const KernelChange& change) {
  if (change.regression == Regression::answer_changed) return {"not timed", Tone::quiet};
  return time_cell(earlier, 0);
}

void add_change_tables(Document& document, const Against& against, const ResultIndex& index) {
  Cases cases;
  for (const KernelChange& change : against.changes) cases.push_back(&index.find(change.id));
  const auto cells_of = [&](std::size_t i) -> std::vector<Cell> {
    const KernelChange& change = against.changes[i];
    const CaseResult* earlier = earlier_case_of(against, change);
    return {{contender_title(*cases[i])},
            earlier_time_cell(earlier, change),
            time_cell(cases[i], 0),
            {change.ratio ? change_in_percent(*change.ratio) : ""},
            {interval_in_percent(change)},
            against_verdict_cell(change),
            {changed_settings(*cases[i], earlier)}};
  };
  add_case_tables(document, "Earlier and now: ", cases,
                  {{"earlier"},
                   {"now"},
                   {"change"},
                   {"interval"},
                   {"verdict", Align::left},
                   {"differs", Align::left}},
                  cells_of);
}

std::string describe_regression(const Against& against, const KernelChange& change) {
  if (change.ratio)
    return fmt::format("{} is slower than its earlier kernels: {} ({})", change.id,
                       change_in_percent(*change.ratio), interval_in_percent(change));
  const CaseResult* earlier = earlier_case_of(against, change);
  if (change.regression == Regression::fails || earlier == nullptr)
    return change.id + ": " + change.reason.value_or("it fails");
  return fmt::format(
      "{} does not give the answer of its earlier kernels:\n{}", change.id,
      trim(earlier->verification ? earlier->verification->worst : earlier->reason.value_or("")));
}

Strings earlier_failures(const Against& against) {
  Strings lines;
  for (const KernelChange& change : against.changes) {
    const CaseResult* earlier = earlier_case_of(against, change);
    if (!change.regression && earlier != nullptr && earlier->status == Status::failed)
      add_unique(lines, trim(earlier->reason.value_or("")));
  }
  return lines;
}

std::size_t count_undecided(const Against& against) {
  return std::ranges::count_if(against.changes, [&](const KernelChange& change) {
    return !change.regression && change.high && *change.high > 1 + against.fail_above;
  });
}

std::string describe_coverage(const Against& against) {
  std::size_t judged = 0;
  std::size_t slower = 0;
  Strings reasons;
  for (const KernelChange& change : against.changes) {
    if (!change.high) {
      if (!change.regression) reasons.push_back(change.reason.value_or(""));
      continue;
    }
    ++judged;
    slower += change.regression ? 1 : 0;
  }
  const std::string threshold = fmt::format("{:g}%", 100 * against.fail_above);
  std::string text = "No time was judged.";
  if (judged > 0)
    text = fmt::format("Of {} timed beside the earlier kernels, {} slowed by more than {}.",
                       count_of(judged, "case"), slower, threshold);
  if (const std::size_t may_hide = count_undecided(against); may_hide > 0)
    text += fmt::format(
        " In {}, the interval could hide such a slowdown; raise --budget to narrow it.", may_hide);
  if (!reasons.empty()) {
    const bool has_one_reason = std::ranges::count(reasons, reasons[0]) == std::ssize(reasons);
    text += fmt::format(" There is no verdict on the time of {}{}",
                        count_of(reasons.size(), "case"), has_one_reason ? ": " + reasons[0] : "");
    if (!text.ends_with('.')) text += '.';
  }
  if (!against.only_now.empty())
    text += fmt::format(" There are no earlier kernels for {}.",
                        count_of(against.only_now.size(), "case"));
  return text;
}

}  // namespace

std::string against_conclusion(const Against& against) {
  const auto count = [&](Regression regression) -> std::size_t {
    return std::ranges::count(against.changes, std::optional(regression),
                              &KernelChange::regression);
  };
  std::string verdict = "NOT COMPARED";
  if (against.outcome == AgainstOutcome::passed)
    verdict = count_undecided(against) == 0 ? "No regression" : "No regression shown or ruled out";
  if (against.outcome == AgainstOutcome::not_compared &&
      std::ranges::any_of(against.changes, [](const auto& each) { return each.ratio.has_value(); }))
    verdict += " in full";
  if (against.outcome == AgainstOutcome::regressed) verdict = "REGRESSION";
  std::string text = fmt::format("{} against {}.", verdict, against.file.path);
  if (const std::size_t changed = count(Regression::answer_changed); changed > 0)
    text += fmt::format(" The answer changed in {}.", count_of(changed, "case"));
  if (const std::size_t failed = count(Regression::fails); failed > 0)
    text += fmt::format(" Today's kernels fail in {}.", count_of(failed, "case"));
  return text + ' ' + describe_coverage(against);
}

void add_against(Document& document, const ResultIndex& index) {
  add_regressions(document, index, true);
  if (const std::optional<Against>& against = index.results().against)
    document.emplace_back(Paragraph{against_conclusion(*against)});
}

void add_regressions(Document& document, const ResultIndex& index, bool with_legend) {
  const std::optional<Against>& stored = index.results().against;
  if (!stored) return;
  const Against& against = *stored;
  add_change_tables(document, against, index);
  if (with_legend)
    add_list(
        document, "How to read earlier and now",
        {fmt::format("earlier: the kernels stored in {} on {}, built and timed again in the same "
                     "rounds as today's. now: today's kernels.",
                     against.file.path, against.started),
         fmt::format("change: now over earlier, so + is slower. The intervals hold together at "
                     "95%. A case regresses where its whole interval is above +{:g}%.",
                     100 * against.fail_above)});
  Strings regressions;
  for (const KernelChange& change : against.changes) {
    if (change.regression) regressions.push_back(describe_regression(against, change));
  }
  add_list(document, "Only in the earlier run", first_lines(against.only_earlier));
  add_list(document, "Not in the earlier run, or without working kernels there",
           first_lines(against.only_now));
  add_list(document, "Cautions", first_lines(against.cautions));
  add_list(document, "Why earlier kernels fail", first_lines(earlier_failures(against)));
  add_list(document, "NOT COMPARED", first_lines(against.not_compared));
  add_list(document, "REGRESSIONS", first_lines(regressions));
}

}  // namespace twinkern
