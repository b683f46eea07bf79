#pragma once

#include <cstddef>

#include "backends/emulator/abi.hpp"

namespace twinkern::emulator {

struct BlockLaunch {
  const KernelEntry* kernel;
  void** arguments;
  Index block, block_dim, grid_dim;
};

/// Runs all threads of one block on the calling thread. Throws where they deadlock.
void run_block(const BlockLaunch& launch);

}  // namespace twinkern::emulator
