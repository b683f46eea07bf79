#pragma once

#include "emulator/run/block_scheduler.hpp"

namespace twinkern::emulator {

/// The host's threads take a launch's blocks from one BlockQueue, in order.
struct BlockQueue {
  std::uint64_t blocks = 0;
  std::uint64_t blocks_at_once = 1;  ///< A runner takes this many, so that runners seldom contend.
  std::uint64_t places = 0;          ///< A card would hold this many blocks at once.
  std::uint64_t max_block_state_bytes = 0;
  /// Each block under way takes a place, and so does a runner that is yet to start its next one.
  std::atomic<std::uint64_t> taken_places = 0;
  std::atomic<std::uint64_t> next = 0;
};

/// A BlockRunner runs blocks on one of the host's threads. It has one under way at a time, unless
/// that one waits: it then starts more, which may be the ones that it waits for.
class BlockRunner {
 public:
  explicit BlockRunner(LaunchState& launch) : launch_(&launch) {}

  /// Drops whatever a failed launch has left.
  void reset();
  /// Runs each block that is under way for a while. `finished` means that no block is left.
  Progress advance(BlockQueue& queue);
  void list_blocks(std::vector<const Block*>& blocks) const;

 private:
  bool start_next(BlockQueue& queue);
  bool start_more(BlockQueue& queue);

  LaunchState* launch_;
  std::vector<std::unique_ptr<Block>> blocks_;
  std::size_t under_way_ = 0;  ///< So many blocks come first in `blocks_`, and the rest are spare.
  std::uint64_t next_ = 0;
  std::uint64_t end_ = 0;
  bool has_finished_ = false;
};

}  // namespace twinkern::emulator
