#include <fmt/format.h>

#include "core/results/remedy_text.hpp"
#include "report/run/cells.hpp"
#include "report/run/parts.hpp"

namespace twinkern {
namespace {

std::string full_places(const SourceCause& cause) {
  Strings places = cause.elsewhere;
  places.insert(places.begin(), fmt::format("{}:{}", cause.file, fmt::join(cause.lines, ",")));
  return join(places, " and ");
}

void add_trial_row(Table& table, const std::string& name, const Trial& trial) {
  const std::string change = output_change_text(trial) + (trial.verified ? "" : ", NOT VERIFIED");
  table.rows.push_back({{name},
                        {format_share(trial.closes)},
                        {format_share(trial.low) + " to " + format_share(trial.high)},
                        {gap_after_text(trial)},
                        {trial.other_side_gain ? format_gap(*trial.other_side_gain) : ""},
                        trial.same_output ? Cell{"the same"} : Cell{change, Tone::notable}});
}

void add_remedies(Document& document, const Explanation& explanation) {
  if (explanation.remedies.empty()) return;
  Table table{{{"remedy", Align::left},
               {"closes"},
               {"95%\ninterval"},
               {"gap after"},
               {"other side\ngains"},
               {"output", Align::left}}};
  Strings items;
  for (const Remedy& remedy : explanation.remedies) {
    const std::string name = fmt::format("{}. {}", items.size() + 1, remedy.kind);
    add_trial_row(table, name, remedy);
    items.push_back(fmt::format(
        "{}, at {}: {} {}{}", remedy.kind, full_places(remedy), remedy.cause, remedy.change,
        remedy.after.empty() ? ""
                             : " It is measured on top of " + join(remedy.after, " and ") + '.'));
  }
  for (const auto& [name, combination] :
       {std::pair("together", explanation.together), std::pair("patch", explanation.patched)}) {
    if (!combination) continue;
    add_trial_row(table, name, *combination);
    items.push_back(fmt::format("{}: {}.", name, join(combination->kinds, " and ")));
  }
  table.drop_empty_columns();
  document.emplace_back(std::move(table));
  document.emplace_back(Bullets{items});
  if (explanation.patch.empty()) return;
  Verbatim patch{.language = "diff"};
  for (const std::string& line : first_lines(
           split(trim(replace_all(explanation.patch, "\r", "")), '\n'), "the file of --patch")) {
    const Tone tone = line.starts_with('+') ? Tone::added : Tone::plain;
    patch.lines.push_back({{line, line.starts_with('-') ? Tone::removed : tone}});
  }
  document.emplace_back(std::move(patch));
}

std::string dismissal_words(Dismissal outcome) {
  constexpr std::array words{"no gain", "helps both sides", "gives another answer", "does not run",
                             "not tried"};
  return words.at(static_cast<std::size_t>(outcome));
}

}  // namespace

void add_experiments(Document& document, const Explanation& explanation) {
  add_remedies(document, explanation);
  Strings items;
  for (const DismissedKind& kind : explanation.dismissed)
    items.push_back(
        fmt::format("{}, {}: {}.", kind.title, dismissal_words(kind.outcome), kind.detail));
  for (const Suspect& suspect : explanation.suspects) {
    items.push_back(fmt::format(
        "Untested: {} in {}, at {}: {} {} It bears on {} executed instructions, against {} on the "
        "other side.",
        suspect.kind, api_title(suspect.contender), full_places(suspect), suspect.cause,
        suspect.change, with_commas(suspect.executed), with_commas(suspect.executed_by_other)));
  }
  if (!items.empty()) document.emplace_back(Bullets{items});
}

}  // namespace twinkern
