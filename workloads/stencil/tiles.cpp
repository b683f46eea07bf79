#include "workloads/stencil/tiles.hpp"

#include <ranges>
#include <utility>

namespace twinkern::stencil {
namespace {

constexpr std::int64_t fused_rows = 4;
/// Without fusion, a thread keeps its column of planes in registers, which limits the length.
constexpr std::int64_t usual_column = 8;
constexpr std::int64_t longest_column = 32;
/// Over a longer march, neighbouring blocks drift apart and no longer share their edges in the
/// cache.
constexpr std::uint64_t longest_march = 128;

/// Shared memory holds one plane of the tile for each step. Of a wide tile, it holds half the rows.
Tile tile_of(const Setup& setup, std::int64_t steps, std::int64_t columns) {
  const auto x = static_cast<std::int64_t>(setup.block[0]);
  const auto y = static_cast<std::int64_t>(setup.block[1]) * fused_rows;
  return {x * columns, y, steps, real_bytes(setup, static_cast<double>(x * y * steps))};
}

Tile tile_of(const Setup& setup) {
  return tile_of(setup, fused_steps(setup), setup.numbers.at("columns"));
}

/// Gives the reason why a thread of the diffusion cannot take two columns, if there is one.
std::optional<std::string> why_not_wide(const Setup& setup, const Shape& shape) {
  const Tile tile = tile_of(setup, fused_steps(setup), 2);
  if (tile.steps == 1) return "fuse above 1";
  if (setup.context.architecture == 0) return "an NVIDIA GPU, for its shuffles";
  if (setup.block[0] != 32 || setup.block[1] > 8) return "a block of 32 by 8 or less, with 32 in x";
  if (shape.nx() < tile.x || std::cmp_less(shape.grid[1], tile.y))
    return fmt::format("a plane that holds its tile of {}x{} cells", tile.x, tile.y);
  return std::nullopt;
}

/// Returns the number of planes with which the marches end soonest. The device runs `at_once` of
/// them together, and each computes `extra` planes besides its own.
std::int64_t usual_march(std::uint64_t planes, std::uint64_t in_a_plane, std::uint64_t at_once,
                         std::uint64_t extra, std::uint64_t longest) {
  const auto time = [&](std::uint64_t each) {
    return blocks_over(in_a_plane * blocks_over(planes, each), at_once) * (each + extra);
  };
  return static_cast<std::int64_t>(std::ranges::min(
      std::views::iota(std::uint64_t{1}, std::min(planes, longest) + 1), {}, time));
}

void require_fusable(const Setup& setup, const Shape& shape) {
  if (const auto lack = why_not_wide(setup, shape); lack && setup.numbers.at("columns") > 1)
    throw Unsupported("columns=2 needs " + *lack);
  if (fused_steps(setup) == 1) {
    if (setup.numbers.at("planes") <= longest_column) return;
    throw Unsupported(fmt::format("with fuse=1, a thread takes {} planes at most", longest_column));
  }
  if (shape.ranks() > 1)
    throw Unsupported("ranks exchange their halos after every step, so they take only fuse=1");
  if (setup.block[2] > 1) throw Unsupported("with fuse above 1, a block is one thread deep in z");
  tile_of(setup).require_usable();
}

}  // namespace

// A tile keeps its cells at a wall too. One that is longer than the grid ends at no wall.
std::array<std::uint64_t, 2> fused_tiles(const Setup& setup, const Shape& shape) {
  const Tile tile = tile_of(setup);
  const auto count = [&](std::int64_t cells, std::int64_t side) {
    const std::int64_t at_walls = (cells >= side ? 2 : 1) * tile.steps;
    return blocks_over(std::max<std::int64_t>(cells - at_walls, 1),
                       std::max<std::int64_t>(side - 2 * tile.steps, 1));
  };
  return {count(shape.nx(), tile.x), count(static_cast<std::int64_t>(shape.grid[1]), tile.y)};
}

void settle_fusion(Setup& setup) {
  const Shape shape(setup);
  auto& numbers = setup.numbers;
  const auto narrow = [&](std::int64_t steps) { return tile_of(setup, steps, 1); };
  numbers.try_emplace("fuse", shape.ranks() > 1 || setup.block[2] > 1 ? 1 : usual_fuse(narrow));
  numbers.try_emplace("columns", why_not_wide(setup, shape) ? 1 : 2);
  if (fused_steps(setup) == 1) numbers.try_emplace("planes", usual_column);
  if (numbers.contains("planes")) return;
  // A multiprocessor's registers hold 512 threads with one column, or 256 with two.
  const std::uint64_t each_unit =
      std::max<std::uint64_t>(512 / numbers.at("columns") / (setup.block[0] * setup.block[1]), 1);
  const auto [across, along] = fused_tiles(setup, shape);
  numbers["planes"] =
      usual_march(shape.grid[2], across * along, each_unit * setup.context.compute_units,
                  2 * fused_steps(setup) + 2, longest_march);
}

void define_fusion(Program& program, const Setup& setup) {
  require_fusable(setup, Shape(setup));
  program.defines["TK_FUSE"] = std::to_string(fused_steps(setup));
  if (fused_steps(setup) == 1) return;
  program.defines["TK_ROWS"] = std::to_string(fused_rows);
  program.defines["TK_BLOCK_X"] = std::to_string(setup.block[0]);
  program.defines["TK_BLOCK_Y"] = std::to_string(setup.block[1]);
  // Above 128 registers, a multiprocessor holds one narrow tile of 256 threads instead of two.
  program.opencl_registers =
      std::min(most_registers(setup.block), setup.numbers.at("columns") == 1 ? 128 : 255);
}

void settle_patches(Setup& setup) {
  const Shape shape(setup);
  auto& numbers = setup.numbers;
  // Only in f32 do three patches of four columns fit a thread's registers, and only with two rows.
  numbers.try_emplace("columns",
                      setup.precision == Precision::f32 && !numbers.contains("rows") ? 4 : 1);
  numbers.try_emplace("rows", numbers.at("columns") > 1 ? 2 : 3);
  const Box owned = shape.owned_by(0);
  const Dim3 blocks = blocks_for({blocks_over(shape.grid[0], numbers.at("columns")),
                                  blocks_over(owned.y.size(), numbers.at("rows")), 1},
                                 setup.block);
  const std::uint64_t each_unit =
      std::max<std::uint64_t>(256 / (setup.block[0] * setup.block[1]), 1);
  numbers.try_emplace("planes", usual_march(owned.z.size(), blocks[0] * blocks[1],
                                            each_unit * setup.context.compute_units, 2, 64));
}

}  // namespace twinkern::stencil
