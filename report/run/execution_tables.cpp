#include <fmt/format.h>

#include <algorithm>

#include "ptx_tools/parse/names.hpp"
#include "report/run/cells.hpp"
#include "report/run/parts.hpp"

namespace twinkern {
namespace {

using Counts = std::map<std::string, std::uint64_t>;

Execution execution_of(const CaseResult& result) { return result.execution.value_or(Execution()); }

/// Adds a row for each name that any side counts.
void add_rows(Table& table, const std::vector<Counts>& sides, const std::string& before) {
  Counts names;
  for (const Counts& side : sides) names.insert(side.begin(), side.end());
  for (const auto& [name, unused] : names) {
    std::vector<Cell>& row = table.rows.emplace_back(std::vector<Cell>{{before + name}});
    for (const Counts& side : sides)
      row.push_back({with_commas(side.contains(name) ? side.at(name) : 0)});
  }
}

/// A kernel's row is named after the first case's kernel of the same place among the launches,
/// which is how twins are paired. Any other function goes by its own name.
std::string row_name(const std::string& symbol, const CaseResult& result, const CaseResult& first) {
  const auto kernel = std::ranges::find(result.kernels, symbol, &KernelRecord::name);
  const bool has_twin =
      kernel != result.kernels.end() && result.kernels.size() == first.kernels.size();
  return ptx::source_name(has_twin ? first.kernels[kernel - result.kernels.begin()].name : symbol);
}

/// A side that has no such function gets no figure, since it may do that work in another.
void add_function_rows(Table& table, const Cases& cases) {
  std::map<std::string, std::vector<std::optional<std::uint64_t>>> rows;
  bool is_distributed = false;
  for (std::size_t side = 0; side < cases.size(); ++side) {
    const Execution execution = execution_of(*cases[side]);
    is_distributed = is_distributed || execution.functions.size() > 1;
    for (const auto& [symbol, work] : execution.functions) {
      auto& count = rows.try_emplace(row_name(symbol, *cases[side], *cases[0]), cases.size())
                        .first->second[side];
      count = count.value_or(0) + work.instructions;
    }
  }
  if (!is_distributed) return;
  for (const auto& [name, counts] : rows) {
    std::vector<Cell>& row =
        table.rows.emplace_back(std::vector<Cell>{{"instructions in " + name}});
    for (const auto& count : counts) row.push_back({count ? with_commas(*count) : ""});
  }
}

Table hottest_table(const Cases& cases) {
  Table table{{{contender_noun(cases), Align::left},
               {"hottest blocks", Align::left},
               {"PTX lines"},
               {"length"},
               {"entries"},
               {"share"}},
              {},
              2};
  for (const CaseResult* result : cases) {
    const Execution execution = execution_of(*result);
    for (std::size_t i = 0; i < std::min<std::size_t>(execution.hottest.size(), 4); ++i) {
      const HotBlock& block = execution.hottest[i];
      const double share = static_cast<double>(block.length * block.entries) /
                           static_cast<double>(execution.total.instructions);
      table.rows.push_back({{contender_title(*result)},
                            {ptx::source_name(block.function)},
                            {fmt::format("{}-{}", block.first_line, block.last_line)},
                            {std::to_string(block.length)},
                            {with_commas(block.entries)},
                            {fmt::format("{:.1f}%", 100 * share)}});
    }
  }
  return table;
}

}  // namespace

Table execution_table(const Cases& cases) {
  Table table{{{"executed, by all threads", Align::left}}};
  std::vector<Execution> all;
  for (const CaseResult* result : cases) {
    table.columns.push_back({contender_title(*result)});
    all.push_back(execution_of(*result));
  }
  const auto sides = [&](const std::function<Counts(const Execution&)>& pick) {
    std::vector<Counts> counts(all.size());
    std::ranges::transform(all, counts.begin(), pick);
    return counts;
  };
  add_rows(table, sides([](const Execution& each) {
             return Counts{{"instructions", each.total.instructions}};
           }),
           "");
  add_rows(table, sides([](const Execution& each) { return each.total.classes; }), "");
  add_rows(table, sides([](const Execution& each) { return each.total.operations; }),
           "operations in ");
  add_rows(table, sides([](const Execution& each) { return each.total.bytes; }), "bytes of ");
  add_function_rows(table, cases);
  return table;
}

void add_executions(Document& document, const ResultIndex& index) {
  Cases counted = index.tabled_cases();
  std::erase_if(counted, [](const CaseResult* result) { return !result->execution; });
  for (const Cases& twins : group_by(counted, title_of)) {
    const std::optional<Timing>& time = twins[0]->time;
    document.emplace_back(Heading{fmt::format("{}: executed in one {}", title_of(*twins[0]),
                                              time ? time->iteration : "iteration")});
    document.emplace_back(execution_table(twins));
    document.emplace_back(hottest_table(twins));
  }
}

}  // namespace twinkern
