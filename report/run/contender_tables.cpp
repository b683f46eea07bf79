#include <fmt/format.h>

#include <algorithm>

#include "report/run/cells.hpp"
#include "report/run/parts.hpp"

namespace twinkern {
namespace {

/// Compile settings belong to one contender, so they get a column for each in which they vary.
struct Key {
  std::string label;
  const CaseResult* owner =
      nullptr;  ///< This is a case of that contender, or null if twins share it.
};

struct Keys {
  std::vector<Key> columns;
  Strings fixed;
};

Cases cases_like(Cases cases, const CaseResult& model) {
  std::erase_if(cases, [&](const CaseResult* each) { return each->contender != model.contender; });
  return cases;
}

Keys keys_of(const Cases& cases) {
  const auto is_compile_setting = [](const std::string& label) {
    return is_compile_label(split(label, ' ')[0]);
  };
  const Labels shared = labels_of(cases);
  Keys keys;
  for (const std::string& label : shared.varying) {
    if (!is_compile_setting(label)) keys.columns.push_back({label});
  }
  std::ranges::remove_copy_if(shared.fixed, std::back_inserter(keys.fixed), is_compile_setting);
  for (const CaseResult* side : one_of_each_contender(cases)) {
    const Labels own = labels_of(cases_like(cases, *side));
    for (const std::string& label : own.varying) {
      if (is_compile_setting(label)) keys.columns.push_back({label, side});
    }
    for (const std::string& label : own.fixed) {
      if (is_compile_setting(label)) keys.fixed.push_back(contender_title(*side) + ' ' + label);
    }
  }
  return keys;
}

/// Pairs each case of the first contender with each of the second, as far as there are any.
std::vector<Cases> pairings(const Cases& alike, const Cases& sides) {
  std::vector<Cases> rows(1);
  for (const CaseResult* side : sides) {
    std::vector<Cases> longer;
    for (const Cases& row : rows) {
      for (const CaseResult* result : cases_like(alike, *side))
        longer.emplace_back(row).push_back(result);
    }
    if (!longer.empty()) rows = std::move(longer);
  }
  return rows;
}

std::string heading_of(const Cases& cases, const Strings& fixed) {
  std::string title = title_with(*cases[0], fixed);
  for (const CaseResult* result : cases) {
    if (result->time) return fmt::format("{}: time of one {}", title, result->time->iteration);
  }
  return title;
}

std::vector<Column> columns_of(const Cases& cases, const Keys& keys, const Cases& sides) {
  std::vector<Column> columns;
  columns.reserve(keys.columns.size());
  for (const auto& [label, owner] : keys.columns)
    columns.push_back(owner == nullptr
                          ? Column{label}
                          : Column{contender_title(*owner) + '\n' + label, Align::left});
  Strings titles;
  for (const CaseResult* side : sides) {
    titles.push_back(contender_title(*side));
    Strings timers;
    for (const std::string& timer : timers_of(cases_like(cases, *side)))
      timers.push_back(timer_title(timer));
    const bool names_timers = timers_of(cases).size() > 1 && !timers.empty();
    columns.push_back(
        {titles.back() + '\n' + (names_timers ? "by " + join(timers, ", ") : "time")});
  }
  columns.push_back({titles[0] + " /\n" + titles.back()});
  columns.push_back({"95%\ninterval"});
  columns.push_back({titles[0] + " is", Align::left});
  columns.push_back({"PTX instructions\n" + join(titles, ", "), Align::right, true});
  columns.push_back({"% of peak\n" + join(titles, ", "), Align::right, true});
  return columns;
}

Cell figure_of_each_side(const Cases& twins, const Cases& sides,
                         Cell (*cell_of)(const CaseResult*)) {
  Strings figures;
  for (const CaseResult* side : sides) {
    const std::string text = cell_of(case_in(twins, side->contender)).text;
    figures.push_back(text.empty() ? "-" : text);
  }
  return {figures == Strings(sides.size(), "-") ? "" : join(figures, ", ")};
}

std::vector<Cell> row_of(const Cases& twins, const Keys& keys, const Cases& sides,
                         std::size_t marks, const ResultIndex& index) {
  std::vector<Cell> row;
  for (const auto& [label, owner] : keys.columns) {
    const CaseResult* own = owner == nullptr ? twins[0] : case_in(twins, owner->contender);
    row.push_back({own == nullptr ? "" : label_of(*own, label)});
  }
  for (const CaseResult* side : sides)
    row.push_back(time_cell(case_in(twins, side->contender), marks));
  for (const Cell& cell : comparison_cells(index.between(*twins[0], *twins.back())))
    row.push_back(cell);
  row.push_back(figure_of_each_side(twins, sides, instructions_cell));
  // A workload with a summary has its share of the peak there.
  row.push_back(twins[0]->summary ? Cell() : figure_of_each_side(twins, sides, ceiling_cell));
  return row;
}

Table side_by_side_table(const Cases& cases, const Keys& keys, const ResultIndex& index) {
  const Cases sides = one_of_each_contender(cases);
  const std::size_t marks = most_flags(cases);
  Table table{columns_of(cases, keys, sides), {}, keys.columns.size()};
  const auto shared_key = [&](const CaseResult& result) {
    std::string key;
    for (const auto& [label, owner] : keys.columns)
      key += owner == nullptr ? param_of(result, label) + '\n' : "";
    return key;
  };
  for (const Cases& alike : group_by(cases, shared_key)) {
    for (const Cases& twins : pairings(alike, sides))
      table.rows.push_back(row_of(twins, keys, sides, marks, index));
  }
  table.drop_empty_columns();
  return table;
}

}  // namespace

bool are_only_settings(const Cases& cases, const ResultIndex& index) {
  return one_of_each_contender(cases).size() == 1 &&
         std::ranges::any_of(cases, [&](const CaseResult* each) {
           return index.against_setting(*each) != nullptr;
         });
}

void add_contender_tables(Document& document, const Cases& all, const ResultIndex& index) {
  const auto key = [](const CaseResult& result) {
    return join({result.workload, result.variant, conditions_of(result)}, "\n");
  };
  for (const Cases& cases : group_by(all, key)) {
    if (are_only_settings(cases, index)) continue;
    if (index.uses_reference(*cases[0])) {
      document.emplace_back(Heading{heading_of(cases, labels_of(cases).fixed)});
      document.emplace_back(reference_table(cases, index));
      continue;
    }
    const Keys keys = keys_of(cases);
    document.emplace_back(Heading{heading_of(cases, keys.fixed)});
    document.emplace_back(side_by_side_table(cases, keys, index));
  }
}

}  // namespace twinkern
