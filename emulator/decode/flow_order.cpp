#include "emulator/decode/flow_order.hpp"

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/strong_components.hpp>
#include <map>
#include <numeric>

#include "emulator/decode/errors.hpp"

namespace twinkern::emulator {
namespace {

using Indices = std::vector<std::uint32_t>;

struct FlowBlock {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  /// The successors are the last op's targets, and then the block that this one falls into.
  Indices successors{};
  bool falls_through = true;
};

bool ends_flow_block(const OpDetails& op) {
  return op.flow == Flow::branch || op.flow == Flow::indexed_branch || op.flow == Flow::exit ||
         op.flow == Flow::return_to_caller;
}

class FlowOrder {
 public:
  explicit FlowOrder(std::vector<OpDetails> ops) : ops_(std::move(ops)) {}

  std::vector<OpDetails> run() {
    split();
    Indices all(blocks_.size());
    std::iota(all.begin(), all.end(), 0);
    order(all, 0, 0);
    return join();
  }

 private:
  void split() {
    std::map<std::uint32_t, std::uint32_t> block_at{{0, 0}};
    for (std::uint32_t index = 0; index < ops_.size(); ++index) {
      for (const std::uint32_t target : ops_[index].targets) block_at[target];
      if (ends_flow_block(ops_[index])) block_at[index + 1];
    }
    // An empty block comes first, so that the function's entry is in no loop.
    blocks_.push_back({0, 0, {1}});
    for (auto& [begin, block] : block_at) {
      block = blocks_.size();
      blocks_.back().end = begin;
      if (begin < ops_.size()) blocks_.push_back({begin});
    }
    for (std::uint32_t index = 1; index < blocks_.size(); ++index) {
      FlowBlock& block = blocks_[index];
      const OpDetails& last = ops_[block.end - 1];
      for (const std::uint32_t target : last.targets) block.successors.push_back(block_at[target]);
      block.falls_through = !ends_flow_block(last) || last.guard;
      if (block.falls_through) block.successors.push_back(index + 1);
    }
  }

  /// Appends the members, which are sorted, to the order. Edges into `header` are ignored, so what
  /// is still strongly connected is an inner loop. Where the flow leaves a choice, the text
  /// decides.
  void order(const Indices& members, std::uint32_t header, unsigned depth) {
    boost::adjacency_list<> graph(members.size());
    for (std::size_t from = 0; from < members.size(); ++from) {
      for (const std::uint32_t successor : blocks_[members[from]].successors) {
        const auto to = std::ranges::lower_bound(members, successor);
        if (successor != header && to != members.end() && *to == successor)
          add_edge(from, to - members.begin(), graph);
      }
    }
    Indices part_of(members.size());
    std::vector<Part> parts(boost::strong_components(graph, part_of.data()));
    for (std::size_t k = 0; k < members.size(); ++k)
      parts[part_of[k]].members.push_back(members[k]);
    for (const auto& edge : boost::make_iterator_range(edges(graph))) {
      Part& from = parts[part_of[source(edge, graph)]];
      Part& to = parts[part_of[target(edge, graph)]];
      to.is_loop = to.is_loop || &from == &to;
      if (&from == &to) continue;
      from.successors.push_back(&to);
      ++to.unplaced_predecessors;
      to.entry = std::min(to.entry, members[target(edge, graph)]);
    }
    place_parts(parts, depth);
  }

  struct Part {
    Indices members{};
    std::vector<Part*> successors{};
    std::uint32_t unplaced_predecessors = 0;
    std::uint32_t entry = UINT32_MAX;
    bool is_loop = false;
  };

  void place_parts(std::vector<Part>& parts, unsigned depth) {
    std::map<std::uint32_t, Part*> ready;
    for (Part& part : parts) {
      if (part.unplaced_predecessors == 0) ready[part.members[0]] = &part;
    }
    while (!ready.empty()) {
      const Part& part = *ready.extract(ready.begin()).mapped();
      if (part.is_loop) {
        place_loop(part.members, part.entry == UINT32_MAX ? part.members[0] : part.entry, depth);
      } else {
        order_.push_back(part.members[0]);
      }
      for (Part* next : part.successors) {
        if (--next->unplaced_predecessors == 0) ready[next->members[0]] = next;
      }
    }
  }

  void place_loop(const Indices& members, std::uint32_t header, unsigned depth) {
    constexpr unsigned most_nested_loops = 200;
    if (depth == most_nested_loops)
      refuse_at(ops_[blocks_[header].begin].ptx_line, "loops that nest more than 200 deep");
    order(members, header, depth + 1);
    const auto turns_early = [&](std::uint32_t member) {
      return member != order_.back() && std::ranges::count(blocks_[member].successors, header) > 0;
    };
    if (std::ranges::none_of(members, turns_early)) return;
    // Lanes that are done with a turn of the loop wait in a new last block for the others.
    const std::uint32_t latch = blocks_.size();
    for (const std::uint32_t member : members)
      std::ranges::replace(blocks_[member].successors, header, latch);
    blocks_.push_back({blocks_[header].begin, blocks_[header].begin, {header}});
    order_.push_back(latch);
  }

  std::vector<OpDetails> join() {
    std::vector<OpDetails> joined;
    Indices starts(blocks_.size());
    for (std::size_t k = 0; k < order_.size(); ++k) {
      const FlowBlock& block = blocks_[order_[k]];
      starts[order_[k]] = joined.size();
      joined.insert(joined.end(), ops_.begin() + block.begin, ops_.begin() + block.end);
      if (block.begin < block.end) {
        Indices& targets = joined.back().targets;
        std::copy_n(block.successors.begin(), targets.size(), targets.begin());
      }
      if (!block.falls_through ||
          (k + 1 < order_.size() && order_[k + 1] == block.successors.back()))
        continue;
      const OpDetails& near = ops_[block.begin < block.end ? block.end - 1 : block.begin];
      joined.push_back({"bra", near.ptx_line, near.source, near.function, Flow::branch});
      joined.back().targets = {block.successors.back()};
    }
    for (OpDetails& op : joined) {
      for (std::uint32_t& target : op.targets) target = starts[target];
    }
    return joined;
  }

  std::vector<OpDetails> ops_;
  std::vector<FlowBlock> blocks_;
  Indices order_;
};

}  // namespace

std::vector<OpDetails> in_flow_order(std::vector<OpDetails> ops) {
  return FlowOrder(std::move(ops)).run();
}

}  // namespace twinkern::emulator
