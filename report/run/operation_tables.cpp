#include <fmt/core.h>

#include "core/util/group_by.hpp"
#include "report/run/cells.hpp"
#include "report/run/parts.hpp"

namespace twinkern {
namespace {

void add_operations(Table& table, const CaseResult& result, double total_s) {
  const auto add = [&](const std::string& name, const std::string& calls, const std::string& each,
                       double all_s) {
    const bool is_first = name == result.operations[0].name;
    table.rows.push_back({{is_first ? result.variant : ""},
                          {is_first ? contender_title(result) : ""},
                          {name},
                          {calls},
                          {each},
                          {all_s < 0 ? "unresolved" : format_seconds(all_s)},
                          {all_s < 0 ? "" : fmt::format("{:.0f}%", 100 * all_s / total_s)}});
  };
  double rest_s = total_s;
  for (const OperationTime& operation : result.operations) {
    const double all_s = operation.each_s * static_cast<double>(operation.calls);
    add(operation.name, std::to_string(operation.calls), format_seconds(operation.each_s), all_s);
    rest_s -= all_s;
  }
  add("the host's launches and waits", "", "", rest_s);
}

}  // namespace

void add_operation_tables(Document& document, const ResultIndex& index) {
  Cases cases = index.cases();
  std::erase_if(cases, [&](const CaseResult* result) {
    return result->operations.empty() || !result->time || index.against_setting(*result) != nullptr;
  });
  for (const Cases& group : group_by(cases, &CaseResult::group)) {
    Table table{{{"variant", Align::left},
                 {contender_noun(group), Align::left},
                 {"operation", Align::left},
                 {"calls"},
                 {"each"},
                 {"in all"},
                 {"share"}},
                {},
                3};
    for (const CaseResult* result : group) {
      if (const auto& time = result->time) add_operations(table, *result, time->median_s);
    }
    Strings labels = labels_of(group).fixed;
    labels.insert(labels.begin(), {group[0]->workload, conditions_of(*group[0])});
    document.emplace_back(Heading{join(labels, ", ") + ": where the time goes"});
    document.emplace_back(std::move(table));
  }
  if (cases.empty()) return;
  document.emplace_back(
      Paragraph{"Each operation is timed by itself, in the first setting of its variant. The "
                "host's share is what they leave of the whole: the device then stands idle. A few "
                "percent is noise, and it is unresolved where the operations alone took longer "
                "than the whole."});
}

}  // namespace twinkern
