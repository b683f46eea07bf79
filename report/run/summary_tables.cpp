#include <fmt/format.h>

#include <algorithm>

#include "report/run/cells.hpp"
#include "report/run/parts.hpp"

namespace twinkern {
namespace {

/// With more observations than this, each has a row and each case a column.
constexpr std::size_t most_beside = 3;

/// A library stands in the column of the device that it runs on.
std::string side_of(const CaseResult& result) {
  if (!is_baseline(result.api)) return contender_title(result);
  return api_under(result.api) == host_api ? "host" : api_title(api_under(result.api));
}

/// Gives the labels that tell the cases of one variant apart.
Strings labels_within(const Cases& cases) {
  Strings labels;
  for (const Cases& alike : group_by(cases, &CaseResult::variant)) {
    for (const std::string& label : labels_of(alike).varying) add_unique(labels, label);
  }
  // A parameter may also be one that only some variants go with.
  for (const std::string& label : labels_of(cases).varying) {
    const auto has_it = [&](const CaseResult* each) { return each->params.contains(label); };
    if (label != "block" && std::ranges::all_of(cases, has_it)) add_unique(labels, label);
  }
  return labels;
}

Strings observed_names(const Cases& cases) {
  Strings names;
  for (const CaseResult* result : cases) {
    for (const auto& [name, value] : result->observations) add_unique(names, name);
  }
  return names;
}

Cell observed_cell(const CaseResult& result, const std::string& name) {
  const auto found = result.observations.find(name);
  return {found == result.observations.end() ? "" : format_value(found->second)};
}

Cell rate_cell(const CaseResult& result) {
  const std::optional<double> rate = rate_of(result);
  if (!rate || !(*rate < 1e18)) return {};
  return {*rate >= 1000 ? with_commas(std::llround(*rate))
                        : fmt::format("{:.{}f}", *rate, *rate >= 10 ? 1 : 3)};
}

/// A summary table has a row for each set of twins, and is built column by column.
class SummaryTable {
 public:
  explicit SummaryTable(const Cases& cases) {
    const Strings labels = labels_within(cases);
    rows_ = group_by(cases, [&](const CaseResult& result) {
      Strings key{result.group, result.variant};
      for (const std::string& label : labels) key.push_back(param_of(result, label));
      return join(key, "\n");
    });
    for (const CaseResult* result : cases) add_unique(sides_, side_of(*result));
    table.rows.resize(rows_.size());
    for (const std::string& label : labels)
      add_shared({label}, [&](const CaseResult& result) { return Cell{label_of(result, label)}; });
    if (group_by(cases, &CaseResult::variant).size() > 1) {
      add_shared({"variant", Align::left},
                 [](const CaseResult& result) { return Cell{result.variant}; });
    }
    table.keys = table.columns.size();
  }

  using Writer = std::function<Cell(const CaseResult&)>;

  void add_for_each_side(const std::string& title, const Writer& cell_of) {
    for (const std::string& side : sides_) {
      table.columns.push_back({fmt::format("{}\n{}", title, side)});
      for (std::size_t i = 0; i < rows_.size(); ++i) {
        const auto found = std::ranges::find(rows_[i], side,
                                             [](const CaseResult* each) { return side_of(*each); });
        table.rows[i].push_back(found == rows_[i].end() ? Cell() : cell_of(**found));
      }
    }
  }

  /// Adds one column where all sides agree in every row, and else one for each side.
  void add_merged(const std::string& title, const Writer& cell_of) {
    const bool agree = std::ranges::all_of(rows_, [&](const Cases& twins) {
      return std::ranges::all_of(twins, [&](const CaseResult* each) {
        return cell_of(*each).text == cell_of(*twins[0]).text;
      });
    });
    agree ? add_shared({title}, cell_of) : add_for_each_side(title, cell_of);
  }

  Table table;

 private:
  void add_shared(const Column& column, const Writer& cell_of) {
    table.columns.push_back(column);
    for (std::size_t i = 0; i < rows_.size(); ++i) table.rows[i].push_back(cell_of(*rows_[i][0]));
  }

  std::vector<Cases> rows_;
  Strings sides_;
};

Table rates_table(const Cases& cases, Rate rate) {
  SummaryTable summary(cases);
  for (const std::string& name : observed_names(cases)) {
    summary.add_merged(replace_all(name, "_", " "),
                       [&](const CaseResult& result) { return observed_cell(result, name); });
  }
  if (rate != Rate::none) {
    const Strings units{"", "GB/s", "GFLOP/s", "a second"};
    summary.add_for_each_side(units.at(static_cast<std::size_t>(rate)), rate_cell);
    summary.add_for_each_side("% of peak",
                              [](const CaseResult& result) { return ceiling_cell(&result); });
  }
  summary.table.drop_empty_columns();
  return summary.table;
}

Table observations_table(Cases cases) {
  std::erase_if(cases, [](const CaseResult* result) { return result->observations.empty(); });
  Strings labels = labels_within(cases);
  if (group_by(cases, &CaseResult::group).size() == 1) std::erase(labels, "size");
  Table table{{{"", Align::left}}};
  for (const CaseResult* result : cases) {
    Strings words{result->variant};
    for (const std::string& label : labels) {
      if (result->params.contains(label)) words.push_back(param_of(*result, label));
    }
    table.columns.push_back({contender_title(*result) + '\n' + join(words, " ")});
  }
  for (const std::string& name : observed_names(cases)) {
    std::vector<Cell>& row =
        table.rows.emplace_back(std::vector<Cell>{{replace_all(name, "_", " ")}});
    for (const CaseResult* result : cases) row.push_back(observed_cell(*result, name));
  }
  return table;
}

}  // namespace

void add_summaries(Document& document, const ResultIndex& index) {
  Cases cases = index.cases();
  std::erase_if(cases, [](const CaseResult* result) {
    return !result->summary || result->params.contains("code");
  });
  const auto key = [](const CaseResult& result) {
    return result.workload + ", " + conditions_of(result);
  };
  for (const Cases& alike : group_by(cases, key)) {
    const Summary summary = alike[0]->summary.value_or(Summary());
    Strings title = labels_of(alike).fixed;
    title.insert(title.begin(), key(*alike[0]));
    Table table = observed_names(alike).size() > most_beside ? observations_table(alike)
                                                             : rates_table(alike, summary.rate);
    if (table.columns.size() == table.keys) continue;
    document.emplace_back(Heading{join(title, ", ") + ": at a glance"});
    if (!summary.caption.empty()) document.emplace_back(Paragraph{summary.caption});
    document.emplace_back(std::move(table));
  }
}

}  // namespace twinkern
