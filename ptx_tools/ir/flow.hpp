#pragma once

#include "ptx_tools/ir/routine.hpp"

namespace twinkern::ptx {

/// A run of lines that is entered at its first and left at its last.
struct BasicBlock {
  Range lines;
  std::vector<std::uint32_t> targets{};  ///< of its last line's jump
  bool falls_through = false;            ///< to the block after it
  std::vector<std::uint32_t> predecessors{};
};

struct ControlFlow {
  std::vector<BasicBlock> blocks;       ///< the first is the entry
  std::vector<std::uint32_t> block_of;  ///< by line
  bool is_complete = true;              ///< false where some jump's targets are not known

  [[nodiscard]] std::vector<std::uint32_t> successors(std::uint32_t block) const;
};

ControlFlow control_flow(const Routine& routine);

/// The edges, as (from, to), that close a loop.
std::vector<std::pair<std::uint32_t, std::uint32_t>> back_edges(const ControlFlow& flow);

/// The blocks of each loop that holds no other, in order.
std::vector<std::vector<std::uint32_t>> innermost_loops(const ControlFlow& flow);

}  // namespace twinkern::ptx
