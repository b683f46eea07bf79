#include <fmt/format.h>

#include <algorithm>

#include "report/run/cells.hpp"
#include "report/run/parts.hpp"

namespace twinkern {
namespace {

constexpr std::size_t most_shown = 6;

Table leaders_table(std::vector<Candidate> tried) {
  std::erase_if(tried, [](const Candidate& candidate) { return !candidate.ratio; });
  std::ranges::stable_sort(tried, {}, &Candidate::ratio);
  tried.resize(std::min(tried.size(), most_shown));
  Table table;
  for (const Candidate& candidate : tried) {
    std::vector<Cell>& row = table.rows.emplace_back();
    for (const auto& [name, value] : candidate.params) {
      if (table.rows.size() == 1) table.columns.push_back({name});
      row.push_back({format_value(value)});
    }
    row.push_back({fmt::format("{:.3f}", candidate.ratio.value_or(0))});
  }
  table.keys = table.columns.size();
  table.columns.push_back({"over the start,\nin the search"});
  return table;
}

Strings wrong_settings(const Tuning& tuning) {
  Strings lines;
  for (const Candidate& candidate : tuning.tried) {
    if (!candidate.is_wrong || lines.size() == most_shown) continue;
    Strings params;
    for (const auto& [name, value] : candidate.params)
      params.push_back(name + '=' + format_value(value));
    lines.push_back(join(params, ", ") + ": " + split(candidate.reason.value_or(""), '\n')[0]);
  }
  return lines;
}

std::string outcome_of(const CaseResult& start, const CaseResult& best, const ResultIndex& index) {
  if (!best.time)
    return "The best has no time: it " +
           std::string(best.status == Status::failed ? "failed." : "was skipped.");
  const std::string time = format_seconds(best.time->median_s);
  const std::string measured =
      best.verification ? "Verified and measured afresh" : "Measured afresh, but not verified";
  if (&start == &best) {
    return fmt::format("None was shown to be faster than the start. {}, the start takes {}.",
                       measured, time);
  }
  const Comparison* comparison = index.between(best, start);
  if (comparison == nullptr || comparison->reason) {
    return fmt::format(
        "{}, the best takes {}. There is no verdict against the start: {}.", measured, time,
        comparison == nullptr ? "that has no time" : comparison->reason.value_or(""));
  }
  const std::vector<Cell> cells = comparison_cells(comparison);
  return fmt::format("{}, the best takes {}, which is {} of the start's time ({}): {}.{}", measured,
                     time, cells[0].text, cells[1].text, cells[2].text,
                     comparison->verdict == Verdict::faster
                         ? ""
                         : " Its lead in the search did not hold, so the start will do as well.");
}

}  // namespace

void add_tunings(Document& document, const ResultIndex& index) {
  for (const Tuning& tuning : index.results().tunings) {
    const CaseResult& start = index.find(tuning.start);
    const CaseResult& best = index.find(tuning.best);
    document.emplace_back(
        Heading{fmt::format("Tuning {}, from {}", contender_phrase(start), title_of(start))});
    const Table leaders = leaders_table(tuning.tried);
    if (leaders.rows.size() > 1) document.emplace_back(leaders);
    const auto refused =
        std::ranges::count_if(tuning.tried, [](const Candidate& each) { return !each.ratio; });
    document.emplace_back(Paragraph{fmt::format(
        "{} of {} settings were tried in {:.1f} s{}. {}", tuning.tried.size(), tuning.candidates,
        tuning.search_s,
        refused == 0
            ? ""
            : fmt::format("; {} could not run, were wrong or were in doubt, as results.json says",
                          refused),
        outcome_of(start, best, index))});
    add_list(document, "WRONG, and passed over", wrong_settings(tuning));
    if (!best.time) continue;
    std::string command = "twinkern run";
    for (const std::string& word : tuning.options) command += ' ' + shell_word(word);
    document.emplace_back(Verbatim{{{{command}}}, "sh"});
  }
}

}  // namespace twinkern
