#include "emulator/check/fence_graph.hpp"

#include <algorithm>

namespace twinkern::emulator {

FenceGraph::Set FenceGraph::add(const Node& node) {
  budget_.spend(sizeof node);
  nodes_.push_back(node);
  return static_cast<Set>(nodes_.size() - 1);
}

FenceGraph::Set FenceGraph::with(Set set, const Fence& fence, Time time) {
  budget_.spend(sizeof fence);
  return add({.latest = time, .parts = {set, empty}, .fence = &fences_.emplace_back(fence)});
}

FenceGraph::Set FenceGraph::join(Set left, Set right) {
  const auto [older, newer] = std::minmax(left, right);
  const Node& node = nodes_[newer];
  if (older == empty || older == newer || node.parts[0] == older || node.parts[1] == older)
    return newer;
  return add({.latest = std::max(node.latest, nodes_[older].latest), .parts = {older, newer}});
}

void FenceGraph::reach(Set set) {
  if (set == empty || nodes_[set].search == search_) return;
  nodes_[set].search = search_;
  unvisited_.emplace(nodes_[set].latest, set);
}

bool FenceGraph::follows(Set set, const Moment& access) {
  if (nodes_[set].latest <= access.time) return false;
  if (set != searched_) {
    searched_ = set;
    ++search_;
    unvisited_ = {};
    visited_by_block_ = {};
    reach(set);
  }
  if (std::ranges::any_of(visited_by_block_[access.block],
                          [&](const Fence* fence) { return fence->follows(access); }))
    return true;
  while (!unvisited_.empty() && unvisited_.top().first > access.time) {
    const Node& node = nodes_[unvisited_.top().second];
    unvisited_.pop();
    for (const Set part : node.parts) reach(part);
    if (node.fence == nullptr) continue;
    visited_by_block_[node.fence->block].push_back(node.fence);
    if (node.fence->block == access.block && node.fence->follows(access)) return true;
  }
  return false;
}

}  // namespace twinkern::emulator
