#include <fmt/core.h>

#include "core/analysis/projection.hpp"
#include "report/run/cells.hpp"
#include "report/run/parts.hpp"
#include "report/run/rank_series.hpp"

namespace twinkern {

namespace {

constexpr std::int64_t most_gpus = 4096;

/// Gives, for each method of overlap, the costs of its case with the most ranks.
std::map<Overlap, Breakdown> bases_of(const RankSeries& series) {
  std::map<Overlap, Breakdown> bases;
  for (const auto& [result, distributed] : series.distributed) {
    const std::string overlap = param_of(*result, "overlap");
    if (!contains(enum_names(Overlap()), overlap) || distributed.ranks_y == 0 ||
        distributed.ranks_z == 0)
      continue;
    Breakdown& base = bases[parse_enum<Overlap>("overlap", overlap)];
    if (ranks_in(distributed) > ranks_in(base)) base = distributed;
  }
  std::erase_if(bases, [](const auto& entry) { return ranks_in(entry.second) == 1; });
  return bases;
}

std::vector<Cell> row_for(const std::map<Overlap, Breakdown>& bases, bool is_weak,
                          std::int64_t gpus) {
  const Breakdown& any = bases.begin()->second;
  Dim3 one = any.grid;
  if (is_weak) one = {one[0], one[1] / any.ranks_y, one[2] / any.ranks_z};
  const std::optional<Cut> cut = is_weak ? square_cut(gpus) : best_cut(one, gpus);
  if (!cut) return {};
  const Dim3 grid = is_weak ? Dim3{one[0], one[1] * cut->y, one[2] * cut->z} : one;
  std::vector<Cell> row{{with_commas(gpus)}, {fmt::format("{}x{}x{}", grid[0], grid[1], grid[2])}};
  for (const auto& [overlap, base] : bases) {
    const std::optional<double> step_s = projected_step_s(base, overlap, grid, *cut);
    const std::optional<double> alone_s = projected_step_s(base, Overlap::gpu_only, one, {});
    row.push_back({step_s ? format_seconds(*step_s) : "no data"});
    const double shares = is_weak ? 1 : static_cast<double>(gpus);
    row.push_back(
        {step_s && alone_s ? fmt::format("{:.0f}%", 100 * *alone_s / *step_s / shares) : ""});
  }
  return row;
}

std::string grounds_of(const Breakdown& base, const CaseResult& result) {
  const bool on_gpu = result.device && result.device->kind == DeviceKind::gpu;
  return fmt::format(
      "Not measured. It is a model, from the costs of {} ranks on {}.{}{}", ranks_in(base),
      count_of(base.nodes, "node"),
      base.nodes == 1
          ? " No network was crossed, so it takes one to be as fast as that node's memory."
          : "",
      on_gpu ? "" : " The device was no GPU, so these figures say nothing about GPUs.");
}

}  // namespace

void add_projections(Document& document, const ResultIndex& index) {
  bool any = false;
  for (const RankSeries& series : rank_series(index)) {
    const std::map<Overlap, Breakdown> bases = bases_of(series);
    // A run at one count of ranks is not about scaling.
    if (series.alone == nullptr || bases.empty()) continue;
    any = true;
    Table table{{{"GPUs"}, {"grid"}}, {}, 2};
    for (const auto& [overlap, base] : bases)
      table.columns.insert(table.columns.end(),
                           {{name_of(overlap) + "\nprojected"}, {"efficiency"}});
    for (std::int64_t gpus = 4; gpus <= most_gpus; gpus *= 4) {
      if (std::vector<Cell> row = row_for(bases, series.is_weak, gpus); !row.empty())
        table.rows.push_back(std::move(row));
    }
    document.emplace_back(Heading{fmt::format("PROJECTION of {} scaling: {}",
                                              series.is_weak ? "weak" : "strong", series.title)});
    document.emplace_back(Paragraph{grounds_of(bases.begin()->second, *series.alone)});
    document.emplace_back(std::move(table));
  }
  if (!any) return;
  document.emplace_back(Paragraph{
      "A projection gives each rank a device, a bus and a link of its own. Kernels, the host's "
      "slabs, "
      "copies and the exchange were each timed by themselves, and are scaled to the part of the "
      "slowest rank. It leaves out contention in the network and noise, so real runs will be "
      "slower. "
      "It ends where the grid has too few rows."});
}

}  // namespace twinkern
