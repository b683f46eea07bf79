#include <fmt/format.h>

#include <algorithm>

#include "report/run/cells.hpp"
#include "report/run/parts.hpp"

namespace twinkern {
namespace {

Cell likeness_cell(const std::optional<CodeSimilarity>& likeness) {
  if (!likeness) return {};
  if (likeness == CodeSimilarity::different) return {"differs", Tone::notable};
  return {likeness == CodeSimilarity::identical ? "identical" : "only .target differs"};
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

std::vector<Column> code_titles() {
  return {{"PTX\ninstructions"}, {"SASS\ninstructions"}, {"registers"}, {"occupancy"}};
}

std::vector<Cell> code_cells(const CaseResult& result) {
  return {instructions_cell(&result), sass_cell(result), registers_cell(result),
          occupancy_cell(result)};
}

/// Contenders with one setting each have their times in the main table, and share one for their
/// code.
void add_contenders_code(Document& document, const Cases& cases) {
  Labels labels = labels_of(cases);
  std::ranges::stable_sort(labels.varying, {}, is_compile_label);
  Table table = keyed_table(labels, {{contender_noun(cases), Align::left}});
  table.keys = table.columns.size();
  std::ranges::copy(code_titles(), std::back_inserter(table.columns));
  table.columns.push_back({"error"});
  for (const CaseResult* result : cases) {
    std::vector<Cell> cells = code_cells(*result);
    cells.insert(cells.begin(), {contender_title(*result)});
    cells.push_back(error_cell(*result));
    add_row(table, labels, *result, cells);
  }
  table.drop_empty_columns();
  document.emplace_back(Heading{title_with(*cases[0], labels.fixed) + ": code and resources"});
  document.emplace_back(std::move(table));
}

/// `with_times` is set where no table of contenders has these cases' times.
void add_settings(Document& document, const Cases& cases, bool with_times,
                  const ResultIndex& index) {
  const Labels labels = labels_of(cases);
  const std::size_t marks = most_flags(cases);
  Table times = keyed_table(labels, {{"time"},
                                     {"time over\nthe first's"},
                                     {"95%\ninterval"},
                                     {"verdict", Align::left},
                                     {"% of peak"},
                                     {"error"}});
  Table code = keyed_table(labels, code_titles());
  code.columns.insert(code.columns.end(), {{"PTX against\nthe first's", Align::left},
                                           {"SASS against\nthe first's", Align::left}});
  for (const CaseResult* result : cases) {
    const Comparison* first = index.against_setting(*result);
    std::vector<Cell> cells = comparison_cells(first);
    cells.insert(cells.begin(), with_times ? time_cell(result, marks) : Cell());
    cells.push_back(with_times ? ceiling_cell(result) : Cell());
    cells.push_back(error_cell(*result));
    add_row(times, labels, *result, cells);
    cells = code_cells(*result);
    cells.push_back(first != nullptr ? likeness_cell(first->ptx) : Cell());
    cells.push_back(first != nullptr ? likeness_cell(first->sass) : Cell());
    add_row(code, labels, *result, cells);
  }
  const CaseResult& first = *cases[0];
  document.emplace_back(Heading{
      fmt::format("{}: settings {}{}", title_with(first, labels.fixed), contender_phrase(first),
                  with_times && first.time ? ", time of one " + first.time->iteration : "")});
  // Without a time or a ratio, the errors alone are not worth a table.
  if (std::ranges::all_of(times.rows, [&](const std::vector<Cell>& row) {
        return row[times.keys].text.empty() && row[times.keys + 3].text.empty();
      }))
    times.rows.clear();
  for (Table* table : {&times, &code}) {
    table->drop_empty_columns();
    if (table->columns.size() > table->keys) document.emplace_back(std::move(*table));
  }
}

std::string settings_key(const CaseResult& result) {
  return join({result.workload, result.variant, conditions_of(result), result.contender}, "\n");
}

}  // namespace

void add_setting_tables(Document& document, const ResultIndex& index) {
  const auto is_compared = [&](const CaseResult* each) {
    return index.against_setting(*each) != nullptr;
  };
  const auto is_inspected = [](const CaseResult* each) {
    return !each->kernels.empty() && each->kernels[0].ptx_hash;
  };
  std::unordered_set<const CaseResult*> sharing;
  for (const Cases& cases : group_by(index.tabled_cases(), settings_key)) {
    const bool has_settings = std::ranges::any_of(cases, is_compared);
    if (!has_settings && std::ranges::none_of(cases, is_inspected)) continue;
    if (has_settings || !index.uses_reference(*cases[0])) {
      Cases variant = index.tabled_cases();
      std::erase_if(variant, [&](const CaseResult* each) {
        return title_with(*each, {}) != title_with(*cases[0], {});
      });
      add_settings(document, cases, are_only_settings(variant, index), index);
    } else {
      sharing.insert(cases.begin(), cases.end());
    }
  }
  Cases rest = index.tabled_cases();
  std::erase_if(rest, [&](const CaseResult* each) { return !sharing.contains(each); });
  for (const Cases& cases :
       group_by(rest, [](const CaseResult& each) { return title_with(each, {}); }))
    add_contenders_code(document, cases);
}

void add_observations(Document& document, const ResultIndex& index) {
  Cases observed = index.cases();
  std::erase_if(observed, [](const CaseResult* result) {
    return result->observations.empty() || !result->time || result->summary;
  });
  const auto key = [](const CaseResult& result) { return title_with(result, {}); };
  for (const Cases& cases : group_by(observed, key)) {
    const Labels labels = labels_of(cases);
    std::vector<Column> columns{{contender_noun(cases), Align::left}, {"target", Align::left}};
    for (const auto& [name, value] : cases[0]->observations)
      columns.push_back(
          {name, std::holds_alternative<std::string>(value) ? Align::left : Align::right});
    Table table = keyed_table(labels, columns);
    for (const CaseResult* result : cases) {
      const bool ran = !result->kernels.empty() && result->kernels[0].executed;
      const bool retargeted = std::ranges::count(result->flags, Flag::retargeted) > 0;
      std::vector<Cell> cells{
          {contender_title(*result)},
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
