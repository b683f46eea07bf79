#include <fmt/core.h>

#include <algorithm>

#include "report/html/markup.hpp"
#include "report/html/sections.hpp"
#include "report/run/cells.hpp"

namespace twinkern::html {
namespace {

constexpr const char* verdict_title = "verdict";

Cell rate_cell(const CaseResult* result, double Metrics::* rate) {
  if (result == nullptr || !result->metrics || is_emulated(*result)) return {};
  const double value = *result->metrics.*rate;
  if (!(value > 0)) return {};
  return {value < 99.95 ? fmt::format("{:#.3g}", value) : fmt::format("{:.0f}", value)};
}

Cell verification_cell(const Pair& pair) {
  const Verification* worst = nullptr;
  for (const CaseResult* side : pair.sides) {
    if (side == nullptr) continue;
    if (side->time && !side->verification) return {"not verified", Tone::bad};
    if (!side->verification) continue;
    if (!side->verification->passed()) return {error_cell(*side).text, Tone::bad};
    if (worst == nullptr || side->verification->shown_error() > worst->shown_error())
      worst = &*side->verification;
  }
  return {worst != nullptr ? worst->in_unit(worst->error) : ""};
}

/// Has a column for each side.
using Figure = std::pair<const char*, Cell (*)(const CaseResult*)>;

std::vector<Figure> figures_of(const Family& family) {
  if (!family.between_apis) return {};
  return {
      {"GB/s", [](const CaseResult* each) { return rate_cell(each, &Metrics::gb_per_s); }},
      {"GFLOP/s", [](const CaseResult* each) { return rate_cell(each, &Metrics::gflop_per_s); }},
      {"roof",
       [](const CaseResult* each) {
         return each != nullptr && is_emulated(*each) ? Cell() : ceiling_cell(each);
       }},
      {"PTX", instructions_cell}};
}

Table table_of(const Family& family) {
  Table table{{}, {}, family.varying.size()};
  for (const std::string& name : family.varying)
    table.columns.push_back({name, name == family.axis ? Align::right : Align::left});
  for (const std::string& name : family.names) table.columns.push_back({name});
  table.columns.insert(table.columns.end(),
                       {{"ratio"}, {"95%\ninterval"}, {verdict_title, Align::left}, {"error"}});
  const std::vector<Figure> figures = figures_of(family);
  for (const auto& [title, figure] : figures) {
    for (const std::string& name : family.names)
      table.columns.push_back({std::string(title) + '\n' + name});
  }
  table.columns.insert(table.columns.end(), {{"PTX is", Align::left}, {"SASS is", Align::left}});
  for (const Pair& pair : family.pairs) {
    std::vector<Cell>& row = table.rows.emplace_back();
    for (const std::string& name : family.varying)
      row.push_back({pair.labels.contains(name) ? pair.labels.at(name) : ""});
    for (const CaseResult* side : pair.sides) row.push_back(time_cell(side, 1));
    const std::vector<Cell> ratio = comparison_cells(pair.comparison);
    row.insert(row.end(),
               {ratio[0], ratio[1], {outcome_of(pair, family).words}, verification_cell(pair)});
    for (const auto& [title, figure] : figures) {
      for (const CaseResult* side : pair.sides) row.push_back(figure(side));
    }
    for (const auto& likeness : pair.likeness) row.push_back({likeness ? name_of(*likeness) : ""});
  }
  table.drop_empty_columns();
  return table;
}

}  // namespace

Outcome outcome_of(const Pair& pair, const Family& family) {
  for (const Status status : {Status::failed, Status::skipped}) {
    const auto has_it = [&](const CaseResult* side) {
      return side != nullptr && side->status == status;
    };
    const auto count = std::ranges::count_if(pair.sides, has_it);
    if (count == 0) continue;
    const std::string who = count == 1 ? family.names[has_it(pair.sides[0]) ? 0 : 1] + ' ' : "";
    return {who + name_of(status), status == Status::failed ? "failed" : "none"};
  }
  if (pair.sides[0] == nullptr || pair.sides[1] == nullptr)
    return {api_title(pair.any().api) + " only", "none"};
  if (pair.comparison == nullptr) return {"not comparable", "none"};
  const Verdict verdict = pair.comparison->verdict;
  if (verdict != Verdict::faster && verdict != Verdict::slower)
    return {name_of(verdict), name_of(verdict)};
  if (!family.between_apis) return {name_of(verdict), name_of(verdict)};
  return verdict == Verdict::faster ? Outcome{family.names[0] + " faster", "cuda"}
                                    : Outcome{family.names[1] + " faster", "opencl"};
}

std::string badge(const Outcome& outcome) {
  return text_in("span", fmt::format(R"(class="badge {}")", outcome.style), outcome.words);
}

std::string opens_code(const Pair& pair) { return fmt::format(R"(data-row="{}")", pair.number); }

std::string family_table(const Family& family) {
  const Table table = table_of(family);
  std::string rows;
  for (std::size_t r = 0; r < table.rows.size(); ++r) {
    const Pair& pair = family.pairs[r];
    std::string cells;
    for (std::size_t c = 0; c < table.columns.size(); ++c) {
      const Column& column = table.columns[c];
      cells += c >= table.keys && column.title == verdict_title && column.align == Align::left
                   ? element("td", R"(class="l")", badge(outcome_of(pair, family)))
                   : cell_html(table.rows[r][c], column.align);
    }
    rows += element("tr", opens_code(pair), cells) + '\n';
  }
  return table_html(table.columns, rows);
}

}  // namespace twinkern::html
