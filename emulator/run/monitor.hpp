#pragma once

#include "emulator/run/fault.hpp"

namespace twinkern::emulator {

/// A BadAccess is outside its memory, misaligned, or a write to memory that is only read.
struct BadAccess {
  std::string what;   ///< This is the same for all like faults: "Invalid global read of size 4".
  std::string where;  ///< This is the lane's own: "4 bytes past the end of a buffer of 400 bytes".
};

/// A Monitor is told what a launch does. The launch then runs on one of the host's threads, though
/// several blocks may be under way at once. A Block object is used again for a later block.
class Monitor {
 public:
  virtual ~Monitor() = default;

  virtual void begin_launch(const LaunchState& launch) = 0;
  /// The fault is null unless one has ended the launch, and is thrown on afterwards.
  virtual void end_launch(const LaunchState& launch, const KernelFault* fault) = 0;
  virtual void begin_block(const Block& block) = 0;

  /// The lanes are about to make valid accesses. Each address is given as a generic one, whatever
  /// the instruction's state space is.
  virtual void access(const Op& op, const Warp& warp, const Access& access, Mask lanes,
                      const PerLane<std::uint64_t>& addresses) = 0;
  /// The lane's access is left out, and the kernel goes on.
  virtual void bad_access(const Op& op, const Warp& warp, unsigned lane, const BadAccess& bad) = 0;

  virtual void fence(const Op& op, const Warp& warp, Mask lanes) = 0;
  /// The lanes have passed a `.sync` instruction together. Only `bar.warp.sync` orders memory.
  virtual void meet(const Warp& warp, Mask lanes, bool orders_memory) = 0;
  /// The lane has come to a `.sync` instruction with a mask that leaves it out.
  virtual void outside_own_mask(const Op& op, const Warp& warp, unsigned lane) = 0;
  /// The op's state is a BarrierOp, which says whether the lanes wait. `threads` is the count that
  /// the instruction gives, or 0 for the whole block.
  virtual void arrive(const Op& op, const Warp& warp, Mask lanes, unsigned barrier,
                      unsigned threads) = 0;
  /// The barrier lets go of the warps in this mask, which has a bit for each warp that it counted.
  virtual void release(const Block& block, unsigned barrier, std::uint32_t warps) = 0;
  virtual void exit(const Warp& warp, Mask lanes) = 0;
};

}  // namespace twinkern::emulator
