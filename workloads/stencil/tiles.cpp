#include "workloads/stencil/tiles.hpp"

#include "workloads/stencil/shape.hpp"

namespace twinkern::stencil {
namespace {

constexpr std::int64_t fused_rows = 4;
/// Without fusion, a thread keeps its column of planes in registers, which limits the length.
constexpr std::int64_t usual_column = 8;
constexpr std::int64_t longest_column = 32;

/// Returns the default number of planes for a fused block. A block computes extra planes at both
/// ends, so the number is the largest that leaves enough blocks to fill a large GPU several times.
std::int64_t usual_march(const Shape& shape, const Tile& tile) {
  const std::uint64_t tiles = blocks_over(shape.grid[0], std::max<std::int64_t>(tile.kept_x(), 1)) *
                              blocks_over(shape.grid[1], std::max<std::int64_t>(tile.kept_y(), 1));
  std::int64_t planes = 128;
  while (planes > 16 && tiles * blocks_over(shape.grid[2], planes) < 1024) planes /= 2;
  return planes;
}

/// Returns a thread's register limit. Above 128, a multiprocessor holds one block of 256 threads
/// instead of two. Each quarter of it has 16,384 registers, allotted in eights for each lane.
int fused_registers(const Dim3& block) {
  const std::uint64_t warps_of_a_part = blocks_over(block[0] * block[1], 128);
  return static_cast<int>(std::min<std::uint64_t>(128, 64 / warps_of_a_part * 8));
}

void require_fusable(const Setup& setup, const Shape& shape) {
  if (fused_steps(setup) == 1) {
    if (setup.numbers.at("planes") <= longest_column) return;
    throw Unsupported(fmt::format("with fuse=1, a thread takes {} planes at most", longest_column));
  }
  if (shape.ranks() > 1)
    throw Unsupported("ranks exchange their halos after every step, so they take only fuse=1");
  if (setup.block[2] > 1) throw Unsupported("with fuse above 1, a block is one thread deep in z");
  tile_of(setup, fused_steps(setup)).require_usable();
}

}  // namespace

/// Shared memory holds one plane of the tile for each step.
Tile tile_of(const Setup& setup, std::int64_t steps) {
  const auto x = static_cast<std::int64_t>(setup.block[0]);
  const auto y = static_cast<std::int64_t>(setup.block[1]) * fused_rows;
  return {x, y, steps, real_bytes(setup, static_cast<double>(x * y * steps))};
}

void settle_fusion(Setup& setup) {
  if (!is_tuned(setup)) return;
  const Shape shape(setup);
  const auto tile_for = [&](std::int64_t steps) { return tile_of(setup, steps); };
  setup.numbers.try_emplace("fuse",
                            shape.ranks() > 1 || setup.block[2] > 1 ? 1 : usual_fuse(tile_for));
  const std::int64_t steps = fused_steps(setup);
  setup.numbers.try_emplace("planes",
                            steps == 1 ? usual_column : usual_march(shape, tile_for(steps)));
}

void define_fusion(Program& program, const Setup& setup) {
  require_fusable(setup, Shape(setup));
  program.defines["TK_FUSE"] = std::to_string(fused_steps(setup));
  if (fused_steps(setup) == 1) return;
  program.defines["TK_ROWS"] = std::to_string(fused_rows);
  program.defines["TK_BLOCK_X"] = std::to_string(setup.block[0]);
  program.defines["TK_BLOCK_Y"] = std::to_string(setup.block[1]);
  program.opencl_registers = fused_registers(setup.block);
}

}  // namespace twinkern::stencil
