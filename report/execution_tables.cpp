#include <fmt/format.h>

#include <algorithm>

#include "ptx_tools/names.hpp"
#include "report/cells.hpp"
#include "report/parts.hpp"

namespace twinkern {
namespace {

using Counts = std::map<std::string, std::uint64_t>;

Execution execution_of(const CaseResult& result) { return result.execution.value_or(Execution()); }

/// A row for each name that any of them has.
void add_rows(Table& table, const std::vector<Counts>& sides, const std::string& before) {
  Counts names;
  for (const Counts& side : sides) names.insert(side.begin(), side.end());
  for (const auto& [name, unused] : names) {
    std::vector<Cell>& row = table.rows.emplace_back(std::vector<Cell>{{before + name}});
    for (const Counts& side : sides)
      row.push_back({with_commas(side.contains(name) ? side.at(name) : 0)});
  }
}

Table hottest_table(const Cases& cases) {
  Table table{{{"API", Align::left},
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
      table.rows.push_back({{api_title(result->api)},
                            {block.function},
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
    table.columns.push_back({api_title(result->api)});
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
  const bool is_split = std::ranges::any_of(cases, [](const CaseResult* each) {
    return each->execution && each->execution->functions.size() > 1;
  });
  add_rows(table, sides([&](const Execution& each) {
             Counts counts;
             for (const auto& [name, work] : each.functions) {
               if (is_split) counts[ptx::source_name(name)] += work.instructions;
             }
             return counts;
           }),
           "instructions in ");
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
