#include <fmt/core.h>

#include "report/run/cells.hpp"
#include "report/run/parts.hpp"
#include "report/run/rank_series.hpp"

namespace twinkern {

namespace {

/// Split cases are timed by the host's clock, so the one that they are held against must be too.
double wall_s(const CaseResult& result) { return result.time ? result.time->wall_s : 0; }

Table rank_table(const RankSeries& series) {
  Table table{{{"ranks"},
               {"overlap", Align::left},
               {"cut"},
               {"devices"},
               {"step"},
               {"compute"},
               {"copies"},
               {"exchange"},
               {"waiting"},
               {"speedup"},
               {"efficiency"}},
              {},
              2};
  if (series.alone != nullptr) {
    table.rows.push_back({{"1"}, {}, {}, {"1"}, {format_seconds(wall_s(*series.alone))}});
    table.rows[0].resize(table.columns.size());
  }
  for (const auto& [result, split] : series.split) {
    std::vector<Cell>& row = table.rows.emplace_back(std::vector<Cell>{
        {std::to_string(ranks_in(split))},
        {param_of(*result, "overlap")},
        {fmt::format("{}x{}", split.ranks_y, split.ranks_z)},
        {fmt::format("{}{}", split.devices, shares_devices(split) ? " shared" : ""),
         shares_devices(split) ? Tone::notable : Tone::plain},
        {format_seconds(wall_s(*result))}});
    const double all_s = split.compute_s + split.copies_s + split.exchange_s + split.waiting_s;
    for (const double time_s : {split.compute_s, split.copies_s, split.exchange_s, split.waiting_s})
      row.push_back({fmt::format("{:.0f}%", 100 * time_s / all_s)});
    if (series.alone != nullptr && !shares_devices(split) && !is_emulated(*result)) {
      const auto ranks = static_cast<double>(ranks_in(split));
      const double speed_up =
          wall_s(*series.alone) / wall_s(*result) * (series.is_weak ? ranks : 1);
      row.insert(row.end(), {{fmt::format("{:.2f}", speed_up)},
                             {fmt::format("{:.0f}%", 100 * speed_up / ranks)}});
    }
    row.resize(table.columns.size());
  }
  table.drop_empty_columns();
  return table;
}

}  // namespace

void add_rank_tables(Document& document, const ResultIndex& index) {
  const std::vector<RankSeries> all = rank_series(index);
  for (const RankSeries& series : all) {
    document.emplace_back(Heading{series.title + ": over ranks"});
    if (std::ranges::any_of(series.split,
                            [](const auto& each) { return shares_devices(each.second); }))
      document.emplace_back(Paragraph{sharing_warning});
    document.emplace_back(rank_table(series));
  }
  if (all.empty()) return;
  document.emplace_back(Paragraph{
      "The cut is ranks in y by ranks in z. A step is that of the slowest rank, by the host's "
      "clock. The four shares say what a rank's "
      "host was doing or waiting for, as a mean over the ranks; what the device does meanwhile is "
      "hidden behind them. Waiting is for a slower neighbour. Speedup and efficiency stand only "
      "where each rank has a device of its own."});
}

}  // namespace twinkern
