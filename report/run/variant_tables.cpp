#include <fmt/format.h>

#include "report/run/cells.hpp"
#include "report/run/parts.hpp"

namespace twinkern {
namespace {

/// Names cases by their variant, and by whatever else varies within it.
class Names {
 public:
  explicit Names(const Cases& cases) : problem(labels_of(cases).varying) {
    for (const Cases& group : group_by(cases, &CaseResult::group)) {
      const Strings within = labels_of(group).varying;
      std::erase_if(problem, [&](const std::string& label) {
        return label != "size" && contains(within, label);
      });
    }
    for (const Cases& alike : group_by(cases, &CaseResult::variant)) {
      Strings& labels = labels_[alike[0]->variant] = labels_of(alike).varying;
      std::erase_if(labels, [&](const std::string& label) { return contains(problem, label); });
    }
  }

  Strings problem;  ///< These labels tell one group of cases from another.

  std::string operator()(const CaseResult& result) const {
    std::string name = result.variant;
    for (const std::string& label : labels_.at(result.variant)) {
      if (result.params.contains(label))
        name += fmt::format(" {}={}", label, param_of(result, label));
    }
    return name;
  }

 private:
  std::map<std::string, Strings> labels_;
};

/// A null among `sides` stands for the row's own contender, which the row then names.
std::vector<Cell> variant_row(const Cases& twins, const Cases& sides, const Names& name,
                              const ResultIndex& index) {
  std::vector<Cell> row{{name(*twins[0])}};
  for (const std::string& label : name.problem) row.push_back({param_of(*twins[0], label)});
  for (const CaseResult* side : sides) {
    if (side == nullptr) row.push_back({contender_title(*twins[0])});
    const CaseResult* own = side == nullptr ? twins[0] : case_in(twins, side->contender);
    for (const Cell& cell : comparison_cells(own == nullptr ? nullptr : index.against_first(*own)))
      row.push_back(cell);
  }
  return row;
}

/// All of `cases` must have been compared with cases of one name. Where there is a reference,
/// contenders stand in rows, since three columns for each of many would not fit.
Table variant_table(const Cases& cases, const Names& name, const ResultIndex& index) {
  const bool in_rows = index.uses_reference(*cases[0]);
  const Cases sides = in_rows ? Cases{nullptr} : one_of_each_contender(cases);
  Table table{{{"variant", Align::left}}};
  for (const std::string& label : name.problem) table.columns.push_back({label});
  if (in_rows) table.columns.push_back({contender_noun(cases), Align::left});
  table.keys = table.columns.size();
  for (const CaseResult* side : sides) {
    table.columns.push_back({in_rows ? "ratio" : contender_title(*side) + "\nratio"});
    table.columns.push_back({"95%\ninterval"});
    table.columns.push_back({"verdict", Align::left});
  }
  const auto row_key = [&](const CaseResult& result) {
    return result.group + name(result) + (in_rows ? '\n' + result.contender : "");
  };
  for (const Cases& variant : group_by(cases, &CaseResult::variant)) {
    for (const Cases& twins : group_by(variant, row_key))
      table.rows.push_back(variant_row(twins, sides, name, index));
  }
  table.drop_empty_columns();
  return table;
}

}  // namespace

void add_variant_tables(Document& document, const ResultIndex& index) {
  const auto key = [](const CaseResult& result) { return result.workload + conditions_of(result); };
  for (Cases cases : group_by(index.tabled_cases(), key)) {
    const Names name(cases);
    std::erase_if(cases, [&](const CaseResult* result) {
      const Comparison* comparison = index.against_first(*result);
      return comparison == nullptr || index.against_setting(*result) != nullptr ||
             comparison->verdict == Verdict::not_comparable;
    });
    const auto first = [&](const CaseResult& result) {
      return name(index.find(index.against_first(result)->b));
    };
    for (const Cases& alike : group_by(cases, first)) {
      document.emplace_back(
          Heading{fmt::format("{}, {}: time over that of {}, within each {}", alike[0]->workload,
                              conditions_of(*alike[0]), first(*alike[0]), contender_noun(alike))});
      document.emplace_back(variant_table(alike, name, index));
    }
  }
}

}  // namespace twinkern
