#pragma once

#include "emulator/run/warp.hpp"

namespace twinkern::emulator {

enum class Progress : std::uint8_t {
  finished,
  moving,
  /// The threads loop with no change to any register or to memory. Only another block can end that.
  stalled
};

/// Makes the object the launch's block with this number, ready to run.
void start_block(Block& block, std::uint64_t number);

/// Gives the block's warps their turns, until they have finished or have polled for a while. Throws
/// KernelFault where its threads wait only for each other.
Progress run_block(Block& block);

}  // namespace twinkern::emulator
