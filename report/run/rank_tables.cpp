#include <fmt/core.h>

#include "report/run/cells.hpp"
#include "report/run/parts.hpp"
#include "report/run/rank_series.hpp"

namespace twinkern {

namespace {

/// Distributed cases are timed by the host's clock, so the case on one rank must be too.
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
  for (const auto& [result, distributed] : series.distributed) {
    std::vector<Cell>& row = table.rows.emplace_back(std::vector<Cell>{
        {std::to_string(ranks_in(distributed))},
        {param_of(*result, "overlap")},
        {fmt::format("{}x{}", distributed.ranks_y, distributed.ranks_z)},
        {fmt::format("{}{}", distributed.devices, shares_devices(distributed) ? " shared" : ""),
         shares_devices(distributed) ? Tone::notable : Tone::plain},
        {format_seconds(wall_s(*result))}});
    const double all_s = distributed.compute_s + distributed.copies_s + distributed.exchange_s +
                         distributed.waiting_s;
    for (const double time_s : {distributed.compute_s, distributed.copies_s, distributed.exchange_s,
                                distributed.waiting_s})
      row.push_back({fmt::format("{:.0f}%", 100 * time_s / all_s)});
    if (series.alone != nullptr && !shares_devices(distributed) && !is_emulated(*result)) {
      const auto ranks = static_cast<double>(ranks_in(distributed));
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
    if (std::ranges::any_of(series.distributed,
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
