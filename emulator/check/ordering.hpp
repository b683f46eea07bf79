#pragma once

#include "emulator/check/fence_graph.hpp"
#include "emulator/check/request.hpp"

namespace twinkern::emulator {

/// LaneOrder tells which lanes of a warp have waited for each other, and when.
class LaneOrder {
 public:
  void synchronise(Mask lanes, Mask living, Time now);
  /// The accesses that lane `earlier` made before this time are ordered for `lane`.
  [[nodiscard]] Time known(unsigned lane, unsigned earlier) const {
    return by_lane_.empty() ? whole_warp_ : std::max(whole_warp_, by_lane_[lane][earlier]);
  }

 private:
  Time whole_warp_ = 0;
  std::vector<Times> by_lane_;  ///< The table is empty until a part of the warp synchronises.
};

/// Knowledge is what a barrier passes from each warp to the others.
struct Knowledge {
  Times warps{};
  FenceGraph::Set acquired = FenceGraph::empty;
  /// The warp's strong writes publish these fences to every block, or to its own block alone.
  FenceGraph::Set for_device = FenceGraph::empty;
  FenceGraph::Set for_block = FenceGraph::empty;
};

struct WarpOrder {
  Knowledge knowledge;
  LaneOrder synchronised;
  /// A shuffle or a vote does not order memory, but a value that was read before it has arrived.
  LaneOrder met;
  Time last_poll = 0;
};

using PublishedFences = std::unordered_map<std::uint64_t, FenceGraph::Set>;

struct BlockOrder {
  struct Arrivals {
    Knowledge knowledge;
    std::uint32_t warps = 0;
    std::uint32_t waiting_warps = 0;
    bool is_for_whole_block = false;
  };

  std::vector<WarpOrder> warps;
  std::array<Arrivals, barriers_of_block> barriers{};
  Knowledge exited{};
  PublishedFences published{};
};

/// Ordering tells whether an earlier access happens before what a thread does now.
class Ordering {
 public:
  explicit Ordering(RecordBudget& budget) : budget_(budget), fences_(budget) {}

  [[nodiscard]] Time now() const { return now_; }

  void meet(BlockOrder& block, const Warp& warp, Mask lanes, bool orders_memory);
  void arrive(BlockOrder& block, const Warp& warp, unsigned barrier, bool waits,
              bool is_for_whole_block);
  void release(BlockOrder& block, unsigned barrier, std::uint32_t warps);
  void exit(BlockOrder& block, const Warp& warp);
  void fence(BlockOrder& block, const Op& op, const Warp& warp, Mask lanes);
  /// A strong read acquires the fences that strong writes have published at its address.
  void pass_fences(BlockOrder& block, const Request& request, unsigned lane);
  void note_poll(BlockOrder& block, const Warp& warp);

  /// Considers barriers alone, which is quick.
  static bool follows_in_block(const BlockOrder& block, const Moment& later,
                               const Moment& earlier) {
    if (later.block != earlier.block) return false;
    const WarpOrder& own = block.warps[later.warp];
    return earlier.time < own.knowledge.warps[earlier.warp] ||
           (later.warp == earlier.warp &&
            (later.lane == earlier.lane ||
             earlier.time < own.synchronised.known(later.lane, earlier.lane)));
  }
  bool follows(const BlockOrder& block, const Moment& later, const Moment& earlier,
               bool is_earlier_a_read);

 private:
  Time tick();
  void learn(Knowledge& known, const Knowledge& more);
  void publish(PublishedFences& published, std::uint64_t address, FenceGraph::Set fences);

  RecordBudget& budget_;
  FenceGraph fences_;
  PublishedFences published_;
  Time now_ = 1;
};

}  // namespace twinkern::emulator
