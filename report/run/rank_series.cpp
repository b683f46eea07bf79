#include "report/run/rank_series.hpp"

#include <fmt/core.h>

#include "report/run/cells.hpp"

namespace twinkern {

namespace {

std::string series_title(const CaseResult& result) {
  Strings labels{contender_title(result)};
  for (const auto& [name, value] : result.params) {
    if (!is_condition(name) && !contains({"ranks", "ranks_y", "overlap", "weak"}, name))
      labels.push_back(fmt::format("{} {}", name, format_value(value)));
  }
  if (param_of(result, "weak") == "1") labels.emplace_back("on each rank");
  return title_with(result, labels);
}

}  // namespace

std::vector<RankSeries> rank_series(const ResultIndex& index) {
  Cases cases = index.cases();
  std::erase_if(
      cases, [](const CaseResult* each) { return !each->time || !each->params.contains("ranks"); });
  std::vector<RankSeries> all;
  for (const Cases& alike : group_by(cases, series_title)) {
    RankSeries series{series_title(*alike[0]), param_of(*alike[0], "weak") == "1"};
    for (const CaseResult* result : alike) {
      if (const auto& breakdown = result->breakdown)
        series.distributed.emplace_back(result, *breakdown);
      if (param_of(*result, "ranks") == "1") series.alone = result;
    }
    if (!series.distributed.empty()) all.push_back(std::move(series));
  }
  return all;
}

}  // namespace twinkern
