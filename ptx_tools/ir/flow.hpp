#pragma once

#include "ptx_tools/ir/routine.hpp"

namespace twinkern::ptx {

/// A basic block is a run of lines that is entered only at its first and left only at its last.
struct BasicBlock {
  Range lines;
  /// The targets are the blocks that the last line may jump to.
  std::vector<std::uint32_t> targets{};
  /// A block falls through where control can pass on to the next block.
  bool falls_through = false;
  std::vector<std::uint32_t> predecessors{};
};

struct ControlFlow {
  std::vector<BasicBlock> blocks;       ///< The first block is the entry.
  std::vector<std::uint32_t> block_of;  ///< `block_of` is indexed by line.
  bool is_complete = true;  ///< The flow is incomplete where some jump's targets are not known.

  [[nodiscard]] std::vector<std::uint32_t> successors(std::uint32_t block) const;
};

ControlFlow control_flow(const Routine& routine);

/// Returns the edges, as (from, to), that close a loop.
std::vector<std::pair<std::uint32_t, std::uint32_t>> back_edges(const ControlFlow& flow);

/// Returns the blocks, in order, of each loop that holds no other loop.
std::vector<std::vector<std::uint32_t>> innermost_loops(const ControlFlow& flow);

}  // namespace twinkern::ptx
