#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "report/html/markup.hpp"
#include "report/html/sections.hpp"
#include "report/run/cells.hpp"

namespace twinkern::html {
namespace {

/// A SharedCase is one case as each run has it. It is null for a run that has no time for it.
struct SharedCase {
  Cases of_run;

  /// Gives the case of the earliest run that has it.
  [[nodiscard]] const CaseResult& first() const {
    return **std::ranges::find_if(of_run, [](const CaseResult* each) { return each != nullptr; });
  }

  /// Gives the first run's time over that run's. Different timers count different things.
  [[nodiscard]] std::optional<double> quotient(std::size_t run) const {
    const CaseResult* a = of_run[0];
    const CaseResult* b = of_run[run];
    if (a == nullptr || b == nullptr || !a->time || !b->time) return std::nullopt;
    if (a->time->timer != b->time->timer || !(b->time->median_s > 0)) return std::nullopt;
    return a->time->median_s / b->time->median_s;
  }
};
using SharedCases = std::vector<SharedCase>;

SharedCases shared_cases(const Runs& runs) {
  SharedCases all;
  std::unordered_map<std::string, std::size_t> places;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    for (const CaseResult* result : runs[i].index.cases()) {
      if (!result->time || is_emulated(*result)) continue;
      const auto [place, is_new] = places.try_emplace(result->id, all.size());
      if (is_new) all.push_back({Cases(runs.size())});
      all[place->second].of_run[i] = result;
    }
  }
  std::erase_if(all, [](const SharedCase& each) {
    return std::ssize(each.of_run) - std::ranges::count(each.of_run, nullptr) < 2;
  });
  return all;
}

/// Says what else differs between the runs, since a reader will put the quotient down to the GPU.
std::string other_differences(const SharedCase& shared) {
  Cases cases = shared.of_run;
  std::erase(cases, nullptr);
  Strings notes;
  if (timers_of(cases).size() > 1) notes.emplace_back("the timers differ");
  for (const std::string& label : distinguishing_labels(cases)) notes.push_back(label + " differs");
  for (const CaseResult* each : cases) {
    // A stored source is named by its content.
    if (!std::ranges::equal(each->kernels, cases[0]->kernels, {}, &KernelRecord::source,
                            &KernelRecord::source))
      add_unique(notes, "the source differs");
    if (!each->verification) add_unique(notes, "not verified");
  }
  return join(notes, ", ");
}

std::string quotient_range(const SharedCases& cases, std::size_t run) {
  std::vector<double> quotients;
  for (const SharedCase& each : cases) {
    if (const auto quotient = each.quotient(run)) quotients.push_back(*quotient);
  }
  if (quotients.size() < 2) return "";
  const auto [least, most] = std::ranges::minmax(quotients);
  return fmt::format("{} to {} in {} cases", format_ratio(least), format_ratio(most),
                     quotients.size());
}

Table empty_quotient_table(const Runs& runs) {
  Table table{{{"workload", Align::left}, {"contender", Align::left}, {"problem", Align::left}}};
  for (const Run& run : runs) table.columns.push_back({"time on\n" + run.name});
  for (std::size_t i = 1; i < runs.size(); ++i) {
    const std::string other = runs.size() > 2 ? "\nto " + runs[i].name : "";
    table.columns.insert(
        table.columns.end(),
        {{"quotient" + other},
         {(other.empty() ? "range of\nquotients" : "range of quotients") + other}});
  }
  table.columns.push_back({"note", Align::left});
  return table;
}

std::vector<Cell> quotient_row(const SharedCase& shared, const Strings& labels,
                               const SharedCases& ranged) {
  const CaseResult& first = shared.first();
  std::vector<Cell> row{
      {title_with(first, {})}, {contender_title(first)}, {describe_case(first, labels)}};
  for (const CaseResult* result : shared.of_run) row.push_back(time_cell(result, 1));
  for (std::size_t i = 1; i < shared.of_run.size(); ++i) {
    const auto quotient = shared.quotient(i);
    row.insert(row.end(), {{quotient ? format_ratio(*quotient) : "", Tone::notable},
                           {quotient_range(ranged, i)}});
  }
  row.push_back({other_differences(shared), Tone::quiet});
  return row;
}

std::string quotient_meaning(const Runs& runs) {
  return fmt::format(
      "The quotient is the time on {0} divided by the time on {1}, so above 1, {1} is faster. "
      "Separate runs are not sampled together, so a quotient has no interval and no verdict.",
      runs[0].name, runs.size() == 2 ? runs[1].name : "the other device");
}

}  // namespace

std::string quotients_html(const Runs& runs) {
  if (runs.size() < 2) return "";
  const SharedCases all = shared_cases(runs);
  if (all.empty()) {
    return text_in("p", "",
                   "No case was timed in two of these runs with the same workload, contender and "
                   "parameters, so there are no times to compare. Emulated times do not count.");
  }
  Table longest = empty_quotient_table(runs);
  Table every = longest;
  for (const SharedCases& alike : group_by(all, [](const SharedCase& each) {
         return title_with(each.first(), {each.first().contender});
       })) {
    Cases firsts;
    for (const SharedCase& each : alike) firsts.push_back(&each.first());
    const Strings labels = problem_labels(firsts);
    const auto weight = [](const SharedCase& each) {
      const auto& time = each.first().time;
      return std::pair(each.quotient(1).has_value(), time ? time->median_s : 0);
    };
    longest.rows.push_back(
        quotient_row(*std::ranges::max_element(alike, {}, weight), labels, alike));
    for (const SharedCase& each : alike) every.rows.push_back(quotient_row(each, labels, {}));
  }
  Cases timed;
  for (const SharedCase& each : all)
    std::ranges::remove_copy(each.of_run, std::back_inserter(timed), nullptr);
  const std::string flags = element("p", R"(class="quiet")", flag_legend(timed));
  longest.drop_empty_columns();
  every.drop_empty_columns();
  if (every.rows.size() == longest.rows.size())
    return to_html({Paragraph{quotient_meaning(runs)}, longest}) + flags;
  return to_html({Paragraph{"Each row gives a workload's longest case. " + quotient_meaning(runs)},
                  longest}) +
         element("details", "",
                 text_in("summary", "",
                         "All " + count_of(all.size(), "case") + " that the runs share") +
                     to_html({every})) +
         flags;
}

}  // namespace twinkern::html
