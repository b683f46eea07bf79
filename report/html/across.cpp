#include <fmt/core.h>

#include <unordered_map>

#include "report/html/markup.hpp"
#include "report/html/sections.hpp"
#include "report/run/cells.hpp"

namespace twinkern::html {
namespace {

/// Joins the rows of all runs, and works out afresh which labels vary among them.
Family merged(const std::vector<RunFamily>& run_families) {
  const Family& first = *run_families[0].family;
  Family layout{first.title, first.kind, first.names};
  for (const auto& [run, family] : run_families) {
    const bool gains_reference = family->kind == FamilyKind::against_reference &&
                                 layout.kind != FamilyKind::against_reference;
    if (gains_reference || layout.names[1].empty()) {
      layout.kind = family->kind;
      layout.names = family->names;
    }
    layout.pairs.insert(layout.pairs.end(), family->pairs.begin(), family->pairs.end());
  }
  sort_labels(layout);
  return layout;
}

/// Gives the titles of a run's columns of times, one for each side that its rows show.
Strings time_titles(const Family& family) {
  if (family.kind == FamilyKind::against_reference) return {"time"};
  return {family.names.begin(), family.names.end() - (family.names[1].empty() ? 1 : 0)};
}

std::string cells_of(const Pair* pair, const Family& family) {
  std::string cells;
  const auto add = [&](const std::string& inner, const char* style) {
    cells += element("td", pair == nullptr ? "" : opens_code(*pair) + style,
                     pair == nullptr ? "" : inner);
  };
  for (std::size_t side = 0; side < time_titles(family).size(); ++side) {
    const CaseResult* result = pair == nullptr ? nullptr : pair->sides.at(side);
    std::string time = cell_text(time_cell(result, 1));
    if (result != nullptr && result->time && is_emulated(*result)) time += " (emulated)";
    if (result != nullptr && result->time && !result->verification) time += " (not verified)";
    add(time, "");
  }
  if (family.names[1].empty()) return cells;
  add(pair == nullptr ? "" : comparison_cells(pair->comparison)[0].text, "");
  add(pair == nullptr ? "" : badge(pair->outcome), R"( class="l")");
  return cells;
}

std::string across_table(const Family& layout, const std::vector<RunFamily>& run_families) {
  std::vector<Column> columns;
  std::string above;
  for (const std::string& name : layout.varying) {
    columns.push_back({name});
    above += R"(<th class="span"></th>)";
  }
  std::vector<std::unordered_map<std::string, const Pair*>> rows_of_run;
  for (const auto& [run, family] : run_families) {
    auto& rows = rows_of_run.emplace_back();
    for (const Pair& pair : family->pairs) rows.emplace(layout.describe(pair), &pair);
    const std::size_t before = columns.size();
    for (const std::string& title : time_titles(*family)) columns.push_back({title});
    if (!family->names[1].empty())
      columns.insert(columns.end(), {{"ratio"}, {"verdict", Align::left}});
    above += text_in("th", fmt::format(R"(class="span" colspan="{}")", columns.size() - before),
                     run->name);
  }
  std::vector<const Pair*> all;
  all.reserve(layout.pairs.size());
  for (const Pair& pair : layout.pairs) all.push_back(&pair);
  std::ranges::stable_sort(all, {},
                           [&](const Pair* pair) { return number_of(pair->any(), layout.axis); });
  std::string rows;
  for (const auto& alike : group_by(all, [&](const Pair& pair) { return layout.describe(pair); })) {
    const Pair& first = *alike[0];
    std::string cells;
    for (const std::string& name : layout.varying)
      cells += text_in("td", "", first.labels.contains(name) ? first.labels.at(name) : "");
    for (std::size_t i = 0; i < run_families.size(); ++i)
      cells += cells_of(rows_of_run[i][layout.describe(first)], *run_families[i].family);
    rows += element("tr", "", cells) + '\n';
  }
  return table_html(columns, rows, element("tr", "", above));
}

/// Warns where the runs used different timers, since their times share one axis.
std::string caution(const Family& layout) {
  Strings timers;
  for (const CaseResult* result : layout.cases()) {
    if (result->time && !is_emulated(*result)) add_unique(timers, timer_words(result->time->timer));
  }
  if (timers.size() < 2) return "";
  return text_in("p", R"(class="warning")",
                 fmt::format("The timers differ ({}), and so does what they count of a launch.",
                             join(timers, ", ")));
}

}  // namespace

std::string across_html(const Runs& runs) {
  if (runs.size() < 2) return "";
  std::vector<RunFamily> all;
  for (const Run& run : runs) {
    for (const Family& family : run.families) {
      if (family.is_main()) all.push_back({&run, &family});
    }
  }
  std::string out;
  for (const auto& run_families :
       group_by(all, [](const RunFamily& each) { return each.family->title; })) {
    if (run_families.size() < 2) continue;
    const Family layout = merged(run_families);
    out += element("article", "",
                   text_in("h3", "", layout.title) + caution(layout) +
                       family_charts(layout, run_families) + across_table(layout, run_families));
  }
  return text_in("p", "",
                 out.empty() ? "No two of the runs share a workload, variant and precision."
                             : "Each ratio and verdict here compares the contenders within one "
                               "run. The quotients between the runs are at the top of the page.") +
         out;
}

}  // namespace twinkern::html
