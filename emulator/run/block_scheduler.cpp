#include "emulator/run/block_scheduler.hpp"

#include <algorithm>
#include <boost/container_hash/hash.hpp>

#include "emulator/run/calls.hpp"
#include "emulator/run/locate.hpp"
#include "emulator/run/monitor.hpp"
#include "emulator/run/warp_scheduler.hpp"

namespace twinkern::emulator {
namespace {

constexpr unsigned polling_rounds_of_block = 8;

std::size_t hash_of_registers(const Block& block) {
  std::size_t hash = 0;
  for (const Warp& warp : block.warps) {
    // A sum leaves out the order of the paths, which changes as they take turns.
    std::size_t paths = 0;
    for (const Path& path : warp.paths)
      paths += reinterpret_cast<std::size_t>(path.op) * path.lanes;
    boost::hash_combine(hash, paths);
    for (const auto& frame : warp.frames) {
      if (frame->lanes == 0) continue;
      boost::hash_combine(hash, std::hash<std::string_view>()(
                                    {reinterpret_cast<const char*>(frame->registers.data()),
                                     frame->registers.size()}));
    }
  }
  return hash;
}

/// Writes are watched only once the registers stand still, since that slows every access.
bool has_stalled(Block& block) {
  settle_watched_writes(block);
  const std::size_t hash = hash_of_registers(block);
  block.is_watched = std::exchange(block.register_hash, hash) == hash && !block.has_changed;
  block.has_changed = false;
  block.still_rounds = block.is_watched ? block.still_rounds + 1 : 0;
  // Each path of a warp must have had its two turns, with rounds to spare.
  std::size_t paths = 0;
  for (const Warp& warp : block.warps) paths = std::max(paths, warp.paths.size());
  return block.still_rounds > 2 * paths + polling_rounds_of_block;
}

void count_yield(const Warp& warp) {
  LaunchState& launch = warp.block->launch;
  if (++launch.yields <= launch.max_yields) return;
  const Path& path = warp.paths.front();
  throw_fault(KernelFault::Kind::other, "Too many instructions", *path.op, warp,
              first_lane(path.lanes));
}

}  // namespace

void start_block(Block& block, std::uint64_t number) {
  const LaunchState& launch = block.launch;
  const KernelCode& code = launch.code;
  block.number = number;
  block.index = {number % launch.grid[0], number / launch.grid[0] % launch.grid[1],
                 number / launch.grid[0] / launch.grid[1]};
  block.shared.resize(code.dynamic_shared_offset + launch.dynamic_shared_bytes);
  std::fill(block.shared.begin() + reserved_shared_bytes, block.shared.end(), unwritten_byte);
  if (code.uses_reserved_shared)
    std::fill_n(block.shared.begin(), reserved_shared_bytes, std::byte{});
  block.barriers = {};
  block.is_watched = false;
  block.watched_writes.clear();
  block.still_rounds = 0;
  const std::uint32_t threads = launch.block_threads();
  block.warps.resize(round_up(threads, warp_size) / warp_size);
  block.living_warps = low_bits(all_lanes, block.warps.size());
  for (std::uint32_t index = 0; index < block.warps.size(); ++index) {
    Warp& warp = block.warps[index];
    warp.bases[1] = const_cast<std::byte*>(code.constants.data());
    warp.block = &block;
    warp.index = index;
    warp.living = low_bits(all_lanes, threads - index * warp_size);
    warp.pending_copies.clear();
    warp.turns_left = ops_of_turn;
    warp.is_at_barrier = false;
    enter_kernel(warp);
  }
  if (launch.monitor != nullptr) launch.monitor->begin_block(block);
}

Progress run_block(Block& block) {
  unsigned polling_rounds = 0;
  while (block.living_warps != 0) {
    Turn most = Turn::idle;
    for_each_lane(block.living_warps, [&](unsigned index) {
      const Turn turn = run_warp(block.warps[index]);
      if (turn > Turn::stopped) count_yield(block.warps[index]);
      most = std::max(most, turn);
    });
    if (most == Turn::idle) throw_deadlock({&block});
    if (most == Turn::stopped) continue;
    if (has_stalled(block)) return Progress::stalled;
    if (most == Turn::polling) ++polling_rounds;
    if (polling_rounds == polling_rounds_of_block || block.launch.has_failed)
      return Progress::moving;
  }
  return Progress::finished;
}

}  // namespace twinkern::emulator
