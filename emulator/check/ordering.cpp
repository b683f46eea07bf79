#include "emulator/check/ordering.hpp"

namespace twinkern::emulator {
namespace {

void raise_times(Times& times, const Times& others) {
  for (std::size_t index = 0; index < times.size(); ++index)
    times[index] = std::max(times[index], others[index]);
}

/// A node of a hash table takes about this much.
constexpr std::uint64_t publication_bytes = 48;

}  // namespace

void LaneOrder::synchronise(Mask lanes, Mask living, Time now) {
  if ((living & ~lanes) == 0) {
    whole_warp_ = now;
    return;
  }
  by_lane_.resize(warp_size);
  Times shared{};
  for_each_lane(lanes, [&](unsigned lane) {
    raise_times(shared, by_lane_[lane]);
    shared[lane] = now;
  });
  for_each_lane(lanes, [&](unsigned lane) { by_lane_[lane] = shared; });
}

Time Ordering::tick() {
  if (now_ == UINT32_MAX)
    throw Unsupported("a launch synchronises over 2^32 times; give a smaller --size");
  return ++now_;
}

void Ordering::learn(Knowledge& known, const Knowledge& more) {
  raise_times(known.warps, more.warps);
  known.acquired = fences_.join(known.acquired, more.acquired);
  known.for_device = fences_.join(known.for_device, more.for_device);
  known.for_block = fences_.join(known.for_block, more.for_block);
}

void Ordering::meet(BlockOrder& block, const Warp& warp, Mask lanes, bool orders_memory) {
  WarpOrder& own = block.warps[warp.index];
  (orders_memory ? own.synchronised : own.met).synchronise(lanes, warp.living, tick());
}

void Ordering::arrive(BlockOrder& block, const Warp& warp, unsigned barrier, bool waits,
                      bool is_for_whole_block) {
  BlockOrder::Arrivals& arrivals = block.barriers[barrier];
  learn(arrivals.knowledge, block.warps[warp.index].knowledge);
  arrivals.knowledge.warps[warp.index] = tick();
  arrivals.warps |= lane_bit(warp.index);
  if (waits) arrivals.waiting_warps |= lane_bit(warp.index);
  arrivals.is_for_whole_block = is_for_whole_block;
}

void Ordering::release(BlockOrder& block, unsigned barrier, std::uint32_t warps) {
  BlockOrder::Arrivals& arrivals = block.barriers[barrier];
  if (arrivals.is_for_whole_block) learn(arrivals.knowledge, block.exited);
  for_each_lane(warps & arrivals.waiting_warps,
                [&](unsigned warp) { learn(block.warps[warp].knowledge, arrivals.knowledge); });
  arrivals.warps &= ~warps;
  arrivals.waiting_warps &= ~warps;
  if (arrivals.warps == 0) arrivals = {};
}

void Ordering::exit(BlockOrder& block, const Warp& warp) {
  learn(block.exited, block.warps[warp.index].knowledge);
  block.exited.warps[warp.index] = tick();
}

void Ordering::fence(BlockOrder& block, const Op& op, const Warp& warp, Mask lanes) {
  WarpOrder& own = block.warps[warp.index];
  Knowledge& known = own.knowledge;
  Fence fence{static_cast<std::uint32_t>(warp.block->number), warp.index, known.warps};
  const Time time = tick();
  for_each_lane(lanes, [&](unsigned lane) {
    for (unsigned other = 0; other < warp_size; ++other)
      fence.lanes[other] = std::max(fence.lanes[other], own.synchronised.known(lane, other));
    fence.lanes[lane] = time;
  });
  const FenceGraph::Set earlier = fences_.join(known.for_device, known.for_block);
  (has_block_scope(op) ? known.for_block : known.for_device) =
      fences_.with(fences_.join(earlier, known.acquired), fence, time);
}

void Ordering::publish(PublishedFences& published, std::uint64_t address, FenceGraph::Set fences) {
  if (fences == FenceGraph::empty) return;
  const auto [place, is_new] = published.try_emplace(address, FenceGraph::empty);
  if (is_new) budget_.spend(publication_bytes);
  place->second = fences_.join(place->second, fences);
}

void Ordering::pass_fences(BlockOrder& block, const Request& request, unsigned lane) {
  Knowledge& known = block.warps[request.warp.index].knowledge;
  const std::uint64_t address = request.addresses[lane];
  if (request.access.kind != AccessKind::write) {
    for (const PublishedFences* published : {&block.published, &published_}) {
      if (const auto found = published->find(address); found != published->end())
        known.acquired = fences_.join(known.acquired, found->second);
    }
  }
  if (request.access.kind == AccessKind::read) return;
  publish(block.published, address, known.for_block);
  publish(request.is_shared ? block.published : published_, address, known.for_device);
}

void Ordering::note_poll(BlockOrder& block, const Warp& warp) {
  block.warps[warp.index].last_poll = tick();
}

bool Ordering::follows(const BlockOrder& block, const Moment& later, const Moment& earlier,
                       bool is_earlier_a_read) {
  if (follows_in_block(block, later, earlier)) return true;
  const WarpOrder& own = block.warps[later.warp];
  if (is_earlier_a_read && later.block == earlier.block && later.warp == earlier.warp &&
      earlier.time < own.met.known(later.lane, earlier.lane))
    return true;
  return fences_.follows(own.knowledge.acquired, earlier);
}

}  // namespace twinkern::emulator
