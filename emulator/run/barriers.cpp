#include "emulator/run/barriers.hpp"

#include <fmt/core.h>

#include "emulator/limits.hpp"
#include "emulator/run/monitor.hpp"

namespace twinkern::emulator {
namespace {

bool waits_at(const Path& path, unsigned number) {
  return path.state == Path::State::at_barrier && path.barrier == number;
}

void leave_barrier(Warp& warp, Path& path, const Barrier& barrier) {
  const Op& op = *path.op;
  const BarrierOp::Kind kind = op.state_as<BarrierOp>().kind;
  path.resume();
  warp.is_at_barrier = false;
  if (kind == BarrierOp::Kind::sync || kind == BarrierOp::Kind::arrive) return;
  const std::uint64_t result =
      kind == BarrierOp::Kind::all ? (barrier.has_false ? 0 : 1) : barrier.true_threads;
  warp.enter(*path.frame);
  for_each_lane(path.lanes, [&](unsigned lane) { warp.set(op[2], lane, result); });
}

void release_if_complete(Block& block, unsigned number) {
  Barrier& barrier = block.barriers[number];
  const bool has_count = barrier.expected_warps != 0 && barrier.warps >= barrier.expected_warps;
  // Warps that have exited make up for missing ones, but a count beyond the block is never reached.
  const bool has_all = (block.living_warps & ~barrier.counted_warps) == 0 &&
                       barrier.expected_warps <= block.warps.size();
  if (barrier.warps == 0 || (!has_count && !has_all)) return;
  if (block.launch.monitor != nullptr)
    block.launch.monitor->release(block, number, barrier.counted_warps);
  for_each_lane(barrier.counted_warps, [&](unsigned index) {
    Warp& warp = block.warps[index];
    if (!warp.is_at_barrier) return;
    for (Path& path : warp.paths) {
      if (waits_at(path, number)) leave_barrier(warp, path, barrier);
    }
  });
  barrier = {};
}

void count_if_all_arrived(Warp& warp, unsigned number) {
  Block& block = *warp.block;
  Mask arrived = 0;
  for (const Path& path : warp.paths) arrived |= waits_at(path, number) ? path.lanes : 0;
  if (arrived != warp.living && !block.launch.code.warps_move_in_step()) return;
  Barrier& barrier = block.barriers[number];
  ++barrier.warps;
  barrier.counted_warps |= lane_bit(warp.index);
  for (Path& path : warp.paths) {
    if (!waits_at(path, number)) continue;
    if (path.op->state_as<BarrierOp>().kind == BarrierOp::Kind::arrive) {
      path.resume();
    } else {
      warp.is_at_barrier = true;
    }
  }
  release_if_complete(block, number);
}

}  // namespace

void arrive_at_barrier(Warp& warp, Path path) {
  const Op& op = *path.op;
  Block& block = *warp.block;
  const unsigned lane = first_lane(path.lanes);
  const std::uint64_t number = warp.get(op[0], lane);
  const std::uint64_t threads = warp.get(op[1], lane);
  if (number >= barriers_of_block || threads % warp_size != 0 || threads > max_block_threads) {
    throw_fault(KernelFault::Kind::other,
                fmt::format("Invalid barrier {} for {} threads", number, threads), op, warp, lane);
  }
  if (block.launch.monitor != nullptr)
    block.launch.monitor->arrive(op, warp, path.lanes, number, threads);
  Barrier& barrier = block.barriers[number];
  barrier.expected_warps = threads / warp_size;
  if (op.state_as<BarrierOp>().kind > BarrierOp::Kind::arrive) {
    const Mask true_lanes = warp.predicate(op[3]) & path.lanes;
    barrier.true_threads += std::popcount(true_lanes);
    barrier.has_false = barrier.has_false || true_lanes != path.lanes;
  }
  path.state = Path::State::at_barrier;
  path.barrier = number;
  warp.paths.push_back(path);
  count_if_all_arrived(warp, number);
}

void recount_barriers(Warp& warp) {
  Block& block = *warp.block;
  if (warp.living != 0) {
    const Path& any = warp.paths.front();
    if (any.state == Path::State::at_barrier) count_if_all_arrived(warp, any.barrier);
    return;
  }
  block.living_warps &= ~lane_bit(warp.index);
  for (unsigned number = 0; number < barriers_of_block; ++number) {
    if (block.barriers[number].warps != 0) release_if_complete(block, number);
  }
}

}  // namespace twinkern::emulator
