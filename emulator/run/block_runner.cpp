#include "emulator/run/block_runner.hpp"

#include <algorithm>

namespace twinkern::emulator {

void BlockRunner::reset() { under_way_ = next_ = end_ = 0; }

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
  while (under_way_ < 2 * before) {
    if (queue.free_places-- > 0 && start_next(queue)) continue;
    ++queue.free_places;
    break;
  }
  return under_way_ > before;
}

Progress BlockRunner::advance(BlockQueue& queue) {
  if (under_way_ == 0 && !start_next(queue)) return Progress::finished;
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
    if (--under_way_ > 0) ++queue.free_places;
  }
  const bool has_started_more = !has_finished_one && start_more(queue);
  return are_all_stalled && !has_started_more ? Progress::stalled : Progress::moving;
}

void BlockRunner::list_blocks(std::vector<const Block*>& blocks) const {
  for (std::size_t k = 0; k < under_way_; ++k) blocks.push_back(blocks_[k].get());
}

}  // namespace twinkern::emulator
