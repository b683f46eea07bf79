#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "report/html/markup.hpp"
#include "report/html/sections.hpp"
#include "report/run/cells.hpp"
#include "report/run/twin_sets.hpp"

namespace twinkern::html {
namespace {

Cell rate_cell(const CaseResult* result, double Metrics::* rate) {
  if (result == nullptr || !result->metrics || is_emulated(*result)) return {};
  const double value = *result->metrics.*rate;
  if (!(value > 0)) return {};
  return {value < 99.95 ? fmt::format("{:#.3g}", value) : fmt::format("{:.0f}", value)};
}

Cell verification_cell(const Cases& sides) {
  const Verification* worst = nullptr;
  for (const CaseResult* side : sides) {
    if (side == nullptr) continue;
    if (side->time && !side->verification) return {"not verified", Tone::bad};
    if (!side->verification) continue;
    if (!side->verification->passed()) return {error_cell(*side).text, Tone::bad};
    if (worst == nullptr || side->verification->shown_error() > worst->shown_error())
      worst = &*side->verification;
  }
  return {worst != nullptr ? worst->in_unit(worst->error) : ""};
}

struct PairColumn {
  Column column;
  std::function<Cell(const Pair&)> cell_of;
  /// This writes the cell's element where that is more than text.
  std::function<std::string(const Pair&)> html_of{};
};
using PairColumns = std::vector<PairColumn>;

PairColumns label_columns(const Family& family, const ContenderMarks& marks) {
  PairColumns columns;
  for (const std::string& name : family.varying) {
    PairColumn& column = columns.emplace_back(PairColumn{
        {name, name == family.axis ? Align::right : Align::left}, [name](const Pair& pair) {
          return Cell{pair.labels.contains(name) ? pair.labels.at(name) : ""};
        }});
    if (family.kind != FamilyKind::against_reference || !is_contender_label(name)) continue;
    column.html_of = [&marks](const Pair& pair) {
      return text_in("th", fmt::format(R"(scope="row" class="{}")", tone_class(marks(pair.any()))),
                     pair.names[0]);
    };
  }
  return columns;
}

/// Adds a column for each side. Against a reference, which has a row of its own, it adds one.
void add_for_sides(PairColumns& columns, const Family& family, const std::string& title,
                   const std::function<Cell(const CaseResult*)>& figure) {
  const bool is_single = family.kind == FamilyKind::against_reference;
  for (std::size_t side = 0; side < (is_single ? 1 : 2); ++side) {
    std::string heading = is_single ? title : title + '\n' + family.names.at(side);
    if (!is_single && title == "time") heading = family.names.at(side);
    columns.push_back({{heading}, [=](const Pair& pair) { return figure(pair.sides.at(side)); }});
  }
}

std::string verdict_html(const Pair& pair) {
  const std::string fastest = pair.is_fastest ? ' ' + badge({"fastest", "faster"}) : "";
  return element("td", R"(class="l")", badge(pair.outcome) + fastest);
}

void add_verdict_columns(PairColumns& columns, const Family& family) {
  const bool is_single = family.kind == FamilyKind::against_reference;
  columns.insert(
      columns.end(),
      {{{"ratio"}, [](const Pair& pair) { return comparison_cells(pair.comparison)[0]; }},
       {{"95%\ninterval"}, [](const Pair& pair) { return comparison_cells(pair.comparison)[1]; }},
       {{"verdict", Align::left},
        [](const Pair& pair) { return Cell{pair.outcome.words}; },
        verdict_html},
       {{"error"}, [=](const Pair& pair) {
          return verification_cell({pair.sides[0], is_single ? nullptr : pair.sides[1]});
        }}});
}

void add_figure_columns(PairColumns& columns, const Family& family) {
  add_for_sides(columns, family, "GB/s",
                [](const CaseResult* each) { return rate_cell(each, &Metrics::gb_per_s); });
  add_for_sides(columns, family, "GFLOP/s",
                [](const CaseResult* each) { return rate_cell(each, &Metrics::gflop_per_s); });
  add_for_sides(columns, family, "% of\npeak", [](const CaseResult* each) {
    return each != nullptr && is_emulated(*each) ? Cell() : ceiling_cell(each);
  });
  add_for_sides(columns, family, "PTX\ninstructions", instructions_cell);
}

/// A contender's device and timer are named where the table's contenders differ in them.
void add_device_columns(PairColumns& columns, const Cases& cases) {
  if (spans_devices(cases))
    columns.push_back(
        {{"device", Align::left}, [](const Pair& pair) { return device_cell(pair.any()); }});
  if (timers_of(cases).size() > 1) {
    columns.push_back({{"timer", Align::left}, [](const Pair& pair) {
                         const auto& time = pair.any().time;
                         return Cell{time ? timer_words(time->timer) : ""};
                       }});
  }
}

PairColumns columns_of(const Family& family, const ContenderMarks& marks) {
  PairColumns columns = label_columns(family, marks);
  add_for_sides(columns, family, "time", [](const CaseResult* each) { return time_cell(each, 1); });
  if (family.kind == FamilyKind::against_reference) add_device_columns(columns, family.cases());
  add_verdict_columns(columns, family);
  if (family.is_main()) add_figure_columns(columns, family);
  for (const std::size_t i : {0, 1}) {
    columns.push_back({{i == 0 ? "PTX is" : "SASS is", Align::left}, [i](const Pair& pair) {
                         const std::optional<CodeSimilarity>& likeness = pair.likeness.at(i);
                         return Cell{likeness ? name_of(*likeness) : ""};
                       }});
  }
  std::erase_if(columns, [&](const PairColumn& column) {
    return std::ranges::all_of(family.pairs,
                               [&](const Pair& pair) { return column.cell_of(pair).text.empty(); });
  });
  return columns;
}

}  // namespace

std::string badge(const Outcome& outcome) {
  return text_in("span", fmt::format(R"(class="badge {}")", outcome.style), outcome.words);
}

std::string flag_legend(const Cases& cases) {
  std::set<Flag> flags;
  for (const CaseResult* result : cases) flags.insert(result->flags.begin(), result->flags.end());
  Strings lines;
  for (const Flag flag : flags)
    lines.push_back(text_in("b", "", std::string(1, flag_mark(flag))) +
                    escape(" after a time: " + flag_meaning(flag)));
  return join(lines, "<br>");
}

std::string opens_code(const Pair& pair) { return fmt::format(R"(data-row="{}")", pair.number); }

std::string family_table(const Family& family, const Run& run) {
  const PairColumns columns = columns_of(family, run.marks);
  std::string rows;
  for (const Pair& pair : family.pairs) {
    std::string cells;
    for (const auto& [column, cell_of, html_of] : columns)
      cells += html_of ? html_of(pair) : cell_html(cell_of(pair), column.align);
    rows += element("tr", opens_code(pair), cells) + '\n';
  }
  std::vector<Column> titles;
  for (const PairColumn& each : columns) titles.push_back(each.column);
  return table_html(titles, rows);
}

}  // namespace twinkern::html
