#include "report/compare/changes_report.hpp"

#include <fmt/core.h>

#include "report/document/render.hpp"
#include "report/run/case_tables.hpp"

namespace twinkern {
namespace {

std::string describe_run(const char* age, const StoredRun& run) {
  return fmt::format("{}: {}, of {}, on {}{}", age, run.file.string(), run.results.started,
                     join(device_names(run.results), " and "),
                     run.results.complete ? "" : ". INCOMPLETE: the run was stopped");
}

/// Gives the texts of the columns `change` and `noise`.
Strings figures_of(const std::optional<Estimate>& ratio) {
  if (!ratio) return Strings(2);
  return {change_in_percent(ratio->median),
          change_in_percent(ratio->high / ratio->median).substr(1)};
}

Cell contender_cell(const CaseChange& change) {
  const std::string title = contender_title(*change.after);
  if (change.before->contender == change.after->contender) return {title};
  return {contender_title(*change.before) + " to " + title};
}

Cell verdict_cell(const CaseChange& change) {
  if (change.regression)
    return {change.regression == Regression::fails ? "NEWLY FAILS" : "REGRESSION", Tone::bad};
  if (change.before->status != change.after->status)
    return {"now " + name_of(change.after->status), Tone::notable};
  if (!change.after->time) return {"still " + name_of(change.after->status), Tone::quiet};
  if (change.not_judged) return {"not judged", Tone::quiet};
  return {name_of(change.verdict), verdict_tone(change.verdict)};
}

Cell code_cell(const CaseChange& change, const CodeChange& code) {
  if (!code.ptx)
    return {code.problem.empty() && !code.lacks_folder ? "" : "not known", Tone::quiet};
  if (code.ptx == CodeSimilarity::identical) return {"identical"};
  if (code.ptx == CodeSimilarity::other_target) return {"but .target", Tone::notable};
  const std::string before = instructions_cell(change.before).text;
  const std::string after = instructions_cell(change.after).text;
  return {before == after ? "differs" : before + " to " + after, Tone::notable};
}

void add_tables(Document& document, const Changes& changes, const std::vector<CodeChange>& code) {
  Cases cases;
  for (const CaseChange& change : changes.cases) cases.push_back(change.after);
  const auto cells_of = [&](std::size_t i) -> std::vector<Cell> {
    const CaseChange& change = changes.cases[i];
    const CodeChange& own = code.at(i);
    const Strings figures = figures_of(change.ratio);
    return {contender_cell(change),
            time_cell(change.before, 0),
            time_cell(change.after, 0),
            {figures[0]},
            {figures[1]},
            verdict_cell(change),
            code_cell(change, own),
            {own.sass ? name_of(*own.sass) : ""}};
  };
  add_case_tables(document, "", cases,
                  {{"old"},
                   {"new"},
                   {"change"},
                   {"noise"},
                   {"verdict", Align::left},
                   {"PTX", Align::left},
                   {"SASS", Align::left}},
                  cells_of);
}

Strings at_most(Strings lines) { return first_lines(std::move(lines), "--format json and csv"); }

Strings unmatched(const Cases& cases) {
  Strings lines;
  for (const CaseResult* result : cases)
    lines.push_back(result->id + (result->time ? "" : " (" + name_of(result->status) + ')'));
  return at_most(lines);
}

/// Gives each text once, with the number of cases that it is about.
Strings tallied(const Strings& texts) {
  Strings lines;
  for (const Strings& same : group_by(texts, [](const std::string& text) { return text; }))
    lines.push_back(fmt::format("In {}, {}.", count_of(same.size(), "case"), same[0]));
  return at_most(lines);
}

void add_lists(Document& document, const Changes& changes, const std::vector<CodeChange>& code) {
  Strings differences;
  Strings unjudged;
  Strings regressions;
  for (const CaseChange& change : changes.cases) {
    const CaseResult& result = *change.after;
    differences.insert(differences.end(), change.differences.begin(), change.differences.end());
    if (change.reason && change.before->time && result.time) unjudged.push_back(*change.reason);
    if (change.not_judged) unjudged.push_back(*change.not_judged);
    if (change.before->time && result.status == Status::skipped)
      unjudged.push_back("the new run skipped it: " + trim(result.reason.value_or("")));
    if (!change.regression) continue;
    regressions.push_back(
        change.ratio ? fmt::format("{}: {}", result.id, change_in_percent(change.ratio->median))
                     : fmt::format("{} fails:\n{}", result.id, trim(result.reason.value_or(""))));
  }
  Strings problems;
  for (const CodeChange& each : code) {
    if (!each.problem.empty()) problems.push_back(each.problem);
  }
  add_list(document, "Only in the old run", unmatched(changes.only_before));
  add_list(document, "Only in the new run", unmatched(changes.only_after));
  add_list(document, "PTX that could not be read", tallied(problems));
  add_list(document, "Times without a verdict", tallied(unjudged));
  add_list(document, "Cautions", tallied(differences));
  add_list(document, "NOT COMPARED", at_most(changes.gaps));
  add_list(document, "REGRESSIONS", at_most(regressions));
}

std::string conclusion(const Changes& changes) {
  if (changes.cases.empty()) return "No case is in both runs, so nothing was compared.";
  const std::string threshold = fmt::format("{:g}%", 100 * changes.threshold);
  std::size_t judged = 0;
  std::size_t may_hide = 0;
  for (const CaseChange& change : changes.cases) {
    if (!change.ratio || change.not_judged) continue;
    ++judged;
    may_hide += !change.regression && change.ratio->high > 1 + changes.threshold ? 1 : 0;
  }
  const char* none =
      changes.count_not_judged() == 0 ? "No regression" : "No regression in what was judged";
  if (may_hide > 0) none = "No regression shown or ruled out";
  if (!changes.gaps.empty()) none = "Not all could be compared";
  std::string text =
      fmt::format("{}: of {} in both runs, {} newly failed. ",
                  changes.regressions() == 0 ? none : count_of(changes.regressions(), "regression"),
                  count_of(changes.cases.size(), "case"), changes.count(Regression::fails));
  if (judged == 0)
    return text + (changes.count_not_judged() == 0 ? "No times could be compared."
                                                   : "No time was judged.");
  text += fmt::format("Of {} with comparable times, {} slowed by more than both {} and the noise.",
                      judged, changes.count(Regression::slower), threshold);
  if (may_hide > 0)
    text += fmt::format(" In {}, the noise could hide a slowdown of {}.", may_hide, threshold);
  return text;
}

}  // namespace

std::string advice_on_unjudged(const Changes& changes, const StoredRun& before) {
  return fmt::format(
      "NOT JUDGED: the times of {} can drift between runs by more than any allowance, so they "
      "fail nothing. `twinkern run TARGET --against {}` times old and new kernels in the same "
      "rounds, and can judge them. --judge-all judges them here, with false alarms.",
      count_of(changes.count_not_judged(), "case"),
      shell_word(before.file.filename() == "results.json" ? before.folder() : before.file));
}

std::string report_changes(const ComparedRuns& runs, const Style& style) {
  const std::vector<CodeChange> code = code_changes(runs);
  if (style.format == Format::json) return changes_to_json(runs, code);
  if (style.format == Format::csv) return changes_to_csv(runs, code);
  Document document{Bullets{{describe_run("old", runs.before), describe_run("new", runs.after)}}};
  add_tables(document, runs.changes, code);
  add_code_diffs(document, runs, code);
  add_lists(document, runs.changes, code);
  document.emplace_back(Paragraph{conclusion(runs.changes)});
  if (runs.changes.count_not_judged() > 0)
    document.emplace_back(Paragraph{advice_on_unjudged(runs.changes, runs.before)});
  return render(document, style);
}

}  // namespace twinkern
