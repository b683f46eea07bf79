#include <fmt/format.h>

#include <algorithm>

#include "report/run/cells.hpp"
#include "report/run/parts.hpp"

namespace twinkern {
namespace {

Cell likeness_cell(const std::optional<Likeness>& likeness) {
  if (!likeness) return {};
  if (likeness == Likeness::different) return {"differs", Tone::notable};
  return {likeness == Likeness::identical ? "identical" : "but .target"};
}

Table keyed_table(const Labels& labels, const std::vector<Column>& columns) {
  Table table{{}, {}, labels.varying.size()};
  for (const std::string& label : labels.varying)
    table.columns.push_back({label, is_compile_label(label) ? Align::left : Align::right});
  table.columns.insert(table.columns.end(), columns.begin(), columns.end());
  return table;
}

void add_row(Table& table, const Labels& labels, const CaseResult& result,
             const std::vector<Cell>& cells) {
  std::vector<Cell>& row = table.rows.emplace_back();
  for (const std::string& label : labels.varying) row.push_back({label_of(result, label)});
  row.insert(row.end(), cells.begin(), cells.end());
}

void add_settings(Document& document, const Cases& cases, const ResultIndex& index) {
  const Labels labels = labels_of(cases);
  const std::size_t marks = most_flags(cases);
  Table times = keyed_table(
      labels,
      {{"time"}, {"over the\nfirst"}, {"95%\ninterval"}, {"verdict", Align::left}, {"error"}});
  Table code = keyed_table(labels, {{"PTX"},
                                    {"SASS"},
                                    {"registers"},
                                    {"occupancy"},
                                    {"PTX to\nthe first", Align::left},
                                    {"SASS to\nthe first", Align::left}});
  for (const CaseResult* result : cases) {
    const Comparison* first = index.against_setting(*result);
    std::vector<Cell> cells = comparison_cells(first);
    cells.insert(cells.begin(), time_cell(result, marks));
    cells.push_back(error_cell(*result));
    add_row(times, labels, *result, cells);
    add_row(code, labels, *result,
            {instructions_cell(result), sass_cell(*result), registers_cell(*result),
             occupancy_cell(*result), first != nullptr ? likeness_cell(first->ptx) : Cell(),
             first != nullptr ? likeness_cell(first->sass) : Cell()});
  }
  const CaseResult& first = *cases[0];
  document.emplace_back(Heading{
      fmt::format("{}: settings in {}", title_with(first, labels.fixed), api_title(first.api))});
  for (Table* table : {&times, &code}) {
    table->drop_empty_columns();
    if (table->columns.size() > table->keys) document.emplace_back(std::move(*table));
  }
}

std::string family_of(const CaseResult& result) {
  return join({result.workload, result.variant, conditions_of(result), result.api}, "\n");
}

}  // namespace

void add_setting_tables(Document& document, const ResultIndex& index) {
  for (const Cases& cases : group_by(index.tabled_cases(), family_of)) {
    const auto has_setting = [&](const CaseResult* result) {
      return index.against_setting(*result) != nullptr ||
             (!result->kernels.empty() && result->kernels[0].ptx_hash);
    };
    if (std::ranges::any_of(cases, has_setting)) add_settings(document, cases, index);
  }
}

void add_observations(Document& document, const ResultIndex& index) {
  Cases observed = index.cases();
  std::erase_if(observed, [](const CaseResult* result) {
    return result->observations.empty() || !result->time || result->summary;
  });
  const auto key = [](const CaseResult& result) { return title_with(result, {}); };
  for (const Cases& cases : group_by(observed, key)) {
    const Labels labels = labels_of(cases);
    std::vector<Column> columns{{"API", Align::left}, {"target", Align::left}};
    for (const auto& [name, value] : cases[0]->observations)
      columns.push_back(
          {name, std::holds_alternative<std::string>(value) ? Align::left : Align::right});
    Table table = keyed_table(labels, columns);
    for (const CaseResult* result : cases) {
      const bool ran = !result->kernels.empty() && result->kernels[0].executed;
      const bool retargeted = std::ranges::count(result->flags, Flag::retargeted) > 0;
      std::vector<Cell> cells{
          {api_title(result->api)},
          {ran ? result->kernels[0].target.value_or("") + (retargeted ? ", retargeted" : "") : ""}};
      for (const auto& [name, value] : cases[0]->observations)
        cells.push_back({result->observations.contains(name)
                             ? format_value(result->observations.at(name))
                             : ""});
      add_row(table, labels, *result, cells);
    }
    table.drop_empty_columns();
    document.emplace_back(Heading{key(*cases[0]) + ": observed"});
    document.emplace_back(std::move(table));
  }
}

}  // namespace twinkern
