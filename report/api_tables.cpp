#include <fmt/format.h>

#include "report/cells.hpp"
#include "report/parts.hpp"

namespace twinkern {
namespace {

std::string heading_of(const Cases& cases, const Labels& labels) {
  const CaseResult& first = *cases[0];
  Strings words{first.workload + ' ' + first.variant, conditions_of(first)};
  words.insert(words.end(), labels.fixed.begin(), labels.fixed.end());
  for (const CaseResult* result : cases) {
    if (result->time) return fmt::format("{}: one {}", join(words, ", "), result->time->iteration);
  }
  return join(words, ", ");
}

std::string timers_of(const Cases& cases, const std::string& api) {
  Strings timers;
  for (const CaseResult* result : cases) {
    if (result->api == api && result->time) add_unique(timers, name_of(result->time->timer));
  }
  return join(timers, ", ");
}

std::vector<Column> columns_of(const Cases& cases, const Labels& labels, const Strings& apis) {
  std::vector<Column> columns;
  for (const std::string& label : labels.varying) columns.push_back({label});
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

Table table_of(const Cases& cases, const Labels& labels, const ResultIndex& index) {
  const Strings apis = apis_of(cases);
  const std::size_t marks = most_flags(cases);
  Table table{columns_of(cases, labels, apis), {}, labels.varying.size()};
  const auto row_key = [&](const CaseResult& result) {
    std::string key;
    for (const std::string& label : labels.varying) key += param_of(result, label) + '\n';
    return key;
  };
  for (const Cases& twins : group_by(cases, row_key)) {
    std::vector<Cell>& row = table.rows.emplace_back();
    for (const std::string& label : labels.varying) row.push_back({param_of(*twins[0], label)});
    for (const std::string& api : apis) row.push_back(time_cell(case_in(twins, api), marks));
    const CaseResult* a = case_in(twins, apis[0]);
    for (const Cell& cell : comparison_cells(a == nullptr ? nullptr : index.against_twin(*a)))
      row.push_back(cell);
    for (const std::string& api : apis) row.push_back(instructions_cell(case_in(twins, api)));
    for (const std::string& api : apis) row.push_back(ceiling_cell(case_in(twins, api)));
  }
  table.drop_empty_columns();
  return table;
}

}  // namespace

void add_api_tables(Document& document, const ResultIndex& index) {
  const auto key = [](const CaseResult& result) {
    return join({result.workload, result.variant, conditions_of(result)}, "\n");
  };
  for (const Cases& cases : group_by(index.cases(), key)) {
    const Labels labels = labels_of(cases);
    document.emplace_back(Heading{heading_of(cases, labels)});
    document.emplace_back(table_of(cases, labels, index));
  }
}

}  // namespace twinkern
