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

  Strings problem;  ///< the labels that tell one group from another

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

/// `cases` were all compared with cases of one name.
Table variant_table(const Cases& cases, const Names& name, const ResultIndex& index) {
  const Strings apis = apis_of(cases);
  Table table{{{"variant", Align::left}}, {}, 1 + name.problem.size()};
  for (const std::string& label : name.problem) table.columns.push_back({label});
  for (const std::string& api : apis) {
    table.columns.push_back({api_title(api) + "\nratio"});
    table.columns.push_back({"95%\ninterval"});
    table.columns.push_back({"verdict", Align::left});
  }
  for (const Cases& variant : group_by(cases, &CaseResult::variant)) {
    for (const Cases& twins :
         group_by(variant, [&](const CaseResult& result) { return result.group + name(result); })) {
      std::vector<Cell> row{{name(*twins[0])}};
      for (const std::string& label : name.problem) row.push_back({param_of(*twins[0], label)});
      for (const std::string& api : apis) {
        const CaseResult* a = case_in(twins, api);
        for (const Cell& cell : comparison_cells(a == nullptr ? nullptr : index.against_first(*a)))
          row.push_back(cell);
      }
      table.rows.push_back(std::move(row));
    }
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
          Heading{fmt::format("{}, {}: time over that of {}, within each API", alike[0]->workload,
                              conditions_of(*alike[0]), first(*alike[0]))});
      document.emplace_back(variant_table(alike, name, index));
    }
  }
}

}  // namespace twinkern
