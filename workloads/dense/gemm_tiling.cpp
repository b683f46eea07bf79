#include "workloads/dense/gemm_tiling.hpp"

#include <cmath>

#include "workloads/reals.hpp"

namespace twinkern::gemm {
namespace {

constexpr std::uint64_t most_shared_bytes = std::uint64_t{48} << 10U;
constexpr std::uint64_t most_sums = 128;
constexpr std::uint64_t most_pieces = 128;

// Times are estimated in the multiply-adds that one multiprocessor could do meanwhile. The
// constants are rough, and come from times on an H200, where a microsecond is 200,000 of them.
constexpr double to_start_a_block = 400e3;
constexpr double to_store_an_element = 16;
constexpr double to_launch_the_join = 600e3;
constexpr double to_join_an_element = 70;

struct Candidate {
  std::uint64_t rows;
  std::uint64_t columns;
  std::uint64_t slices;
  double speed;  ///< This is the main loop's speed, relative to the largest tile's.
};

constexpr std::array<Candidate, 6> candidates{{{16, 8, 1, 1},
                                               {8, 8, 1, 0.92},
                                               {8, 8, 2, 0.88},
                                               {4, 16, 2, 0.85},
                                               {4, 8, 4, 0.72},
                                               {4, 4, 1, 0.65}}};

std::uint64_t shared_bytes(const Tiling& tiling, std::uint64_t padding) {
  const std::uint64_t slab =
      tiling.depth * tiling.slices * (tiling.tile_m() + tiling.tile_n() + 2 * padding);
  return sizeof(float) *
         std::max(tiling.stages * slab, (tiling.slices - 1) * tiling.tile_m() * tiling.tile_n());
}

std::uint64_t slabs_of(const Gemm& product, const Tiling& tiling) {
  return std::max<std::uint64_t>(blocks_over(product.k, tiling.depth * tiling.slices), 1);
}

double time_of(const Gemm& product, const Tiling& tiling, const Division& division,
               std::uint64_t units, double speed) {
  const auto area = static_cast<double>(tiling.tile_m() * tiling.tile_n());
  const auto rounds = [&](std::uint64_t blocks, std::uint64_t slabs) {
    const auto steps = static_cast<double>(slabs * tiling.depth * tiling.slices);
    return static_cast<double>(blocks_over(blocks, units)) *
           (to_start_a_block + area * (steps / speed + to_store_an_element));
  };
  const std::uint64_t slabs = slabs_of(product, tiling);
  const std::uint64_t parts = division.rest * division.pieces;
  const double join = to_launch_the_join + to_join_an_element * area * static_cast<double>(parts) /
                                               static_cast<double>(units);
  return rounds(division.whole, slabs) +
         (parts == 0 ? 0 : rounds(parts, blocks_over(slabs, division.pieces)) + join);
}

}  // namespace

std::uint64_t Tiling::padding() const {
  return shared_bytes(*this, 4) <= most_shared_bytes ? 4 : 0;
}

std::optional<std::string> Tiling::fault() const {
  if (block[1] % slices != 0)
    return fmt::format("slices is {}, which does not divide the block's {} in y", slices, block[1]);
  if (const std::uint64_t bytes = shared_bytes(*this, 0); bytes > most_shared_bytes) {
    return fmt::format(
        "it takes {} of shared memory, and the most is {}; lower depth, stages, slices or the "
        "block",
        format_bytes(static_cast<double>(bytes)), format_bytes(most_shared_bytes));
  }
  if (rows * columns > most_sums)
    return fmt::format("a thread has registers for {} sums; lower rows or columns", most_sums);
  return std::nullopt;
}

Division divide(const Gemm& product, const Tiling& tiling, std::uint64_t units) {
  const std::uint64_t tiles =
      blocks_over(product.m, tiling.tile_m()) * blocks_over(product.n, tiling.tile_n());
  const std::uint64_t slabs = slabs_of(product, tiling);
  const auto time = [&](const Division& each) { return time_of(product, tiling, each, units, 1); };
  Division best{tiles};
  for (std::uint64_t most = 2; most <= std::min(slabs, most_pieces); ++most) {
    // All pieces but the last are equally long, and none may be empty.
    const Division cut{tiles - tiles % units, tiles % units,
                       blocks_over(slabs, blocks_over(slabs, most))};
    if (time(cut) < time(best)) best = cut;
  }
  return best;
}

Tiling usual_tiling(const Gemm& product, std::uint64_t units, const Tiling& start,
                    const FixedSides& fixed) {
  // A thread needs about 48 registers besides its sums.
  const auto room = static_cast<std::uint64_t>(most_registers(start.block));
  Tiling best = start;
  best.rows = fixed.rows.value_or(4);
  best.columns = fixed.columns.value_or(4);
  best.slices = fixed.slices.value_or(1);
  double least = HUGE_VAL;
  for (const auto& [rows, columns, slices, speed] : candidates) {
    const Tiling tiling{start.block, rows, columns, slices, start.depth, start.stages};
    if (fixed.rows.value_or(rows) != rows || fixed.columns.value_or(columns) != columns ||
        fixed.slices.value_or(slices) != slices || tiling.fault() || rows * columns + 48 > room)
      continue;
    const double time = time_of(product, tiling, divide(product, tiling, units), units, speed);
    if (time < least) best = tiling;
    least = std::min(least, time);
  }
  return best;
}

}  // namespace twinkern::gemm
