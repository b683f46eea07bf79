#include "emulator/run/block_runner.hpp"

#include <algorithm>
#include <utility>

namespace twinkern::emulator {
namespace {

std::uint64_t state_bytes_of(const Block& block) {
  std::uint64_t bytes = block.shared.size();
  for (const Warp& warp : block.warps) {
    bytes += warp.local.size() + warp.pending_copies.capacity() * sizeof(PendingCopy);
    for (const auto& frame : warp.frames) bytes += frame->registers.size();
  }
  return bytes;
}

}  // namespace

void BlockRunner::reset() {
  under_way_ = next_ = end_ = 0;
  has_finished_ = false;
}

bool BlockRunner::start_next(BlockQueue& queue) {
  if (next_ == end_) {
    if (queue.next >= queue.blocks) return false;
    next_ = std::min(queue.next.fetch_add(queue.blocks_at_once), queue.blocks);
    end_ = std::min(next_ + queue.blocks_at_once, queue.blocks);
    if (next_ == end_) return false;
  }
  if (under_way_ == blocks_.size()) blocks_.push_back(std::make_unique<Block>(Block{*launch_}));
  start_block(*blocks_[under_way_++], next_++);
  return true;
}

/// The number of blocks doubles, so that a barrier across a large grid needs few passes.
bool BlockRunner::start_more(BlockQueue& queue) {
  const std::size_t before = under_way_;
  const std::uint64_t places =
      std::min(queue.places, queue.max_block_state_bytes / state_bytes_of(*blocks_[0]));
  while (under_way_ < 2 * before) {
    if (queue.taken_places++ < places && start_next(queue)) continue;
    --queue.taken_places;
    break;
  }
  return under_way_ > before;
}

Progress BlockRunner::advance(BlockQueue& queue) {
  if (under_way_ == 0 && !start_next(queue)) {
    // Another runner may need this one's place for a block that it has already taken.
    if (!std::exchange(has_finished_, true)) --queue.taken_places;
    return Progress::finished;
  }
  bool has_finished_one = false;
  bool are_all_stalled = true;
  for (std::size_t k = 0; k < under_way_;) {
    const Progress progress = run_block(*blocks_[k]);
    are_all_stalled = are_all_stalled && progress == Progress::stalled;
    if (progress != Progress::finished) {
      ++k;
      continue;
    }
    has_finished_one = true;
    const auto finished = blocks_.begin() + static_cast<std::ptrdiff_t>(k);
    std::rotate(finished, finished + 1, blocks_.begin() + static_cast<std::ptrdiff_t>(under_way_));
    if (--under_way_ > 0) --queue.taken_places;
  }
  const bool has_started_more = !has_finished_one && start_more(queue);
  return are_all_stalled && !has_started_more ? Progress::stalled : Progress::moving;
}

void BlockRunner::list_blocks(std::vector<const Block*>& blocks) const {
  for (std::size_t k = 0; k < under_way_; ++k) blocks.push_back(blocks_[k].get());
}

}  // namespace twinkern::emulator
