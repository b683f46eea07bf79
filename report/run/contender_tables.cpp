#include <fmt/format.h>

#include <algorithm>

#include "report/run/cells.hpp"
#include "report/run/parts.hpp"

namespace twinkern {
namespace {

/// A recipe belongs to one API's cases, so it has a column for each API in which it varies.
struct Key {
  std::string label;
  std::string api{};  ///< none for what twins share
};

struct Keys {
  std::vector<Key> columns;
  Strings fixed;
};

Cases cases_in(Cases cases, const std::string& api) {
  std::erase_if(cases, [&](const CaseResult* result) { return result->api != api; });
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
  for (const std::string& api : apis_of(cases)) {
    const Labels own = labels_of(cases_in(cases, api));
    for (const std::string& label : own.varying) {
      if (is_compile_setting(label)) keys.columns.push_back({label, api});
    }
    for (const std::string& label : own.fixed) {
      if (is_compile_setting(label)) keys.fixed.push_back(api_title(api) + ' ' + label);
    }
  }
  return keys;
}

/// Each case of the first API with each of the second, as far as there are any.
std::vector<Cases> pairings(const Cases& alike, const Strings& apis) {
  std::vector<Cases> rows(1);
  for (const std::string& api : apis) {
    std::vector<Cases> longer;
    for (const Cases& row : rows) {
      for (const CaseResult* result : cases_in(alike, api))
        longer.emplace_back(row).push_back(result);
    }
    if (!longer.empty()) rows = std::move(longer);
  }
  return rows;
}

std::string heading_of(const Cases& cases, const Keys& keys) {
  std::string title = title_with(*cases[0], keys.fixed);
  for (const CaseResult* result : cases) {
    if (result->time) return fmt::format("{}: one {}", title, result->time->iteration);
  }
  return title;
}

std::string timers_of(const Cases& cases, const std::string& api) {
  Strings timers;
  for (const CaseResult* result : cases) {
    if (result->api == api && result->time) add_unique(timers, name_of(result->time->timer));
  }
  return join(timers, ", ");
}

std::vector<Column> columns_of(const Cases& cases, const Keys& keys, const Strings& apis) {
  std::vector<Column> columns;
  columns.reserve(keys.columns.size());
  for (const auto& [label, api] : keys.columns)
    columns.push_back(api.empty() ? Column{label}
                                  : Column{api_title(api) + '\n' + label, Align::left});
  for (const std::string& api : apis) {
    const std::string timers = timers_of(cases, api);
    columns.push_back({api_title(api) + (timers.empty() ? "" : '\n' + timers)});
  }
  columns.push_back({"ratio"});
  columns.push_back({"95%\ninterval"});
  columns.push_back({api_title(apis[0]) + " is", Align::left});
  for (const std::string& api : apis) columns.push_back({"PTX\n" + api_title(api)});
  for (const std::string& api : apis) columns.push_back({"roof\n" + api_title(api)});
  return columns;
}

std::vector<Cell> row_of(const Cases& twins, const Keys& keys, const Strings& apis,
                         std::size_t marks, const ResultIndex& index) {
  std::vector<Cell> row;
  for (const auto& [label, api] : keys.columns) {
    const CaseResult* owner = api.empty() ? twins[0] : case_in(twins, api);
    row.push_back({owner == nullptr ? "" : label_of(*owner, label)});
  }
  for (const std::string& api : apis) row.push_back(time_cell(case_in(twins, api), marks));
  for (const Cell& cell : comparison_cells(index.between(*twins[0], *twins.back())))
    row.push_back(cell);
  for (const std::string& api : apis) row.push_back(instructions_cell(case_in(twins, api)));
  for (const std::string& api : apis) row.push_back(ceiling_cell(case_in(twins, api)));
  return row;
}

Table api_table(const Cases& cases, const Keys& keys, const ResultIndex& index) {
  const Strings apis = apis_of(cases);
  const std::size_t marks = most_flags(cases);
  Table table{columns_of(cases, keys, apis), {}, keys.columns.size()};
  const auto shared_key = [&](const CaseResult& result) {
    std::string key;
    for (const auto& [label, api] : keys.columns)
      key += api.empty() ? param_of(result, label) + '\n' : "";
    return key;
  };
  for (const Cases& alike : group_by(cases, shared_key)) {
    for (const Cases& twins : pairings(alike, apis))
      table.rows.push_back(row_of(twins, keys, apis, marks, index));
  }
  table.drop_empty_columns();
  return table;
}

}  // namespace

void add_api_tables(Document& document, const ResultIndex& index) {
  const auto key = [](const CaseResult& result) {
    return join({result.workload, result.variant, conditions_of(result)}, "\n");
  };
  for (const Cases& cases : group_by(index.tabled_cases(), key)) {
    const Keys keys = keys_of(cases);
    document.emplace_back(Heading{heading_of(cases, keys)});
    document.emplace_back(api_table(cases, keys, index));
  }
}

}  // namespace twinkern
