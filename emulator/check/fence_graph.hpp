#pragma once

#include <deque>
#include <queue>
#include <unordered_map>

#include "emulator/check/record_budget.hpp"
#include "emulator/code/op.hpp"

namespace twinkern::emulator {

/// One logical clock serves a launch. It advances whenever threads synchronise.
using Time = std::uint32_t;
/// Entry k says that the accesses of warp k, or of lane k, are ordered if they came before it.
using Times = std::array<Time, warp_size>;

/// A Moment says who made an access, and when.
struct Moment {
  std::uint32_t block = 0;
  std::uint32_t warp = 0;
  std::uint32_t lane = 0;
  Time time = 0;
};

/// A Fence holds the accesses of its own block that are ordered before it.
struct Fence {
  std::uint32_t block = 0;
  std::uint32_t warp = 0;
  Times warps{};
  Times lanes{};

  [[nodiscard]] bool follows(const Moment& access) const {
    return access.time < warps[access.warp] ||
           (access.warp == warp && access.time < lanes[access.lane]);
  }
};

/// A FenceGraph holds sets of fences as nodes that share their parts, since a counter that every
/// block adds to would otherwise hand each block a copy of all the others' fences.
class FenceGraph {
 public:
  using Set = std::uint32_t;
  static constexpr Set empty = 0;

  explicit FenceGraph(RecordBudget& budget) : budget_(budget) {}

  Set with(Set set, const Fence& fence, Time time);
  Set join(Set left, Set right);
  /// Tells whether any fence of the set follows the access.
  bool follows(Set set, const Moment& access);

 private:
  struct Node {
    Time latest = 0;  ///< No fence of the set is later than this.
    std::array<Set, 2> parts{};
    std::uint32_t search = 0;  ///< This is the number of the last search that reached the node.
    const Fence* fence = nullptr;
  };

  Set add(const Node& node);
  void reach(Set set);

  RecordBudget& budget_;
  std::deque<Node> nodes_{Node{}};
  std::deque<Fence> fences_;

  // A search goes from the latest fence backwards, and is resumed while the set stays the same.
  Set searched_ = empty;
  std::uint32_t search_ = 0;
  std::priority_queue<std::pair<Time, Set>> unvisited_;
  std::unordered_map<std::uint32_t, std::vector<const Fence*>> visited_by_block_;
};

}  // namespace twinkern::emulator
