#include <fmt/core.h>

#include "core/analysis/comparison.hpp"
#include "core/util/group_by.hpp"
#include "report/run/case_tables.hpp"
#include "report/run/parts.hpp"

namespace twinkern {
namespace {

using Comparisons = std::map<std::string, std::vector<const Comparison*>>;

std::vector<Cell> speed_cells(const Comparison& comparison, const CaseResult& ours,
                              const CaseResult& baseline) {
  if (comparison.verdict != Verdict::not_comparable) {
    return {{format_ratio(1 / comparison.ratio)},
            {format_ratio(1 / comparison.high) + '-' + format_ratio(1 / comparison.low)},
            {name_of(comparison.verdict), verdict_tone(comparison.verdict)}};
  }
  if (is_gpu_against_host(ours, baseline))
    return {{fmt::format("{:.3g}", 1 / comparison.ratio)}, {}, {"another device", Tone::quiet}};
  return comparison_cells(&comparison);
}

Table baseline_table(const Cases& baselines, const Labels& labels, const Comparisons& against,
                     const ResultIndex& index) {
  Table table = table_by_labels(labels, {{"baseline", Align::left},
                                         {"time"},
                                         {"ours", Align::left},
                                         {"its speed over\nthe baseline's"},
                                         {"95%\ninterval"},
                                         {"ours is", Align::left}});
  const std::size_t marks = most_flags(baselines);
  for (const CaseResult* baseline : baselines) {
    const std::vector<Cell> start =
        row_by_labels(labels, *baseline, {{baseline->variant}, time_cell(baseline, marks)});
    const auto found = against.find(baseline->id);
    if (found == against.end()) {
      table.rows.emplace_back(start).resize(table.columns.size());
      continue;
    }
    for (const Comparison* comparison : found->second) {
      const CaseResult& ours = index.find(comparison->a);
      std::vector<Cell>& row = table.rows.emplace_back(start);
      row.push_back({ours.variant + ' ' + contender_title(ours)});
      for (const Cell& cell : speed_cells(*comparison, ours, *baseline)) row.push_back(cell);
    }
  }
  table.drop_empty_columns();
  return table;
}

}  // namespace

void add_baseline_tables(Document& document, const ResultIndex& index) {
  Cases baselines = index.cases();
  std::erase_if(baselines, [](const CaseResult* result) { return !is_baseline(result->api); });
  Comparisons against;
  for (const Comparison& comparison : index.results().comparisons) {
    if (!is_baseline(index.find(comparison.a).api)) against[comparison.b].push_back(&comparison);
  }
  const auto key = [](const CaseResult& result) {
    return result.workload + ", " + conditions_of(result);
  };
  for (const Cases& cases : group_by(baselines, key)) {
    Labels labels = labels_of(cases);
    std::erase(labels.varying, "entries");
    labels.fixed.insert(labels.fixed.begin(), key(*cases[0]));
    document.emplace_back(Heading{join(labels.fixed, ", ") + ": against the baselines"});
    document.emplace_back(baseline_table(cases, labels, against, index));
  }
}

}  // namespace twinkern
