#include "ptx_tools/ir/flow.hpp"

#include <algorithm>

namespace twinkern::ptx {
namespace {

/// Without this limit, many jumps through one large table, or loops nested by the thousand, would
/// make the work grow as the square of the text.
constexpr std::size_t most_steps_a_line = 64;

void split_blocks(const Routine& routine, ControlFlow& flow) {
  bool after_jump = true;
  for (std::uint32_t index = 0; index < routine.lines.size(); ++index) {
    const Line& line = routine.lines[index];
    if (after_jump || line.kind == LineKind::label) flow.blocks.push_back({{index, index}});
    flow.blocks.back().lines.end = index + 1;
    flow.block_of.push_back(flow.blocks.size() - 1);
    after_jump = line.jump != Jump::never;
    // An instruction that is not known to jump, and yet names a label, may lead anywhere.
    if (line.is_instruction() && !after_jump && !routine.is_sass) {
      for (const Ref& ref : line.refs) {
        if (routine.kind_of(ref) == SymbolKind::label) flow.is_complete = false;
      }
    }
  }
}

/// Returns, for each symbol, the line that defines it as a label or a table, or `none`.
std::vector<std::uint32_t> definitions(const Routine& routine) {
  std::vector<std::uint32_t> lines(routine.symbols.size(), none);
  for (std::uint32_t index = 0; index < routine.lines.size(); ++index) {
    const Line& line = routine.lines[index];
    if (!line.is_instruction() && !line.refs.empty() && line.refs[0].writes())
      lines[line.refs[0].symbol] = index;
  }
  return lines;
}

void add_targets(const Routine& routine, const std::vector<std::uint32_t>& defined,
                 ControlFlow& flow, BasicBlock& block) {
  const auto add_labels = [&](const Line& line) {
    for (const Ref& ref : line.refs) {
      if (routine.kind_of(ref) == SymbolKind::label && defined[ref.symbol] != none)
        block.targets.push_back(flow.block_of[defined[ref.symbol]]);
    }
  };
  const Line& jump = routine.lines[block.lines.end - 1];
  add_labels(jump);
  if (!jump.refs.empty()) {
    const Ref& table = jump.refs.back();
    if (routine.kind_of(table) == SymbolKind::variable && defined[table.symbol] != none)
      add_labels(routine.lines[defined[table.symbol]]);
  }
  if (block.targets.empty()) flow.is_complete = false;
}

}  // namespace

std::vector<std::uint32_t> ControlFlow::successors(std::uint32_t block) const {
  std::vector<std::uint32_t> all = blocks[block].targets;
  if (blocks[block].falls_through) all.push_back(block + 1);
  return all;
}

ControlFlow control_flow(const Routine& routine) {
  ControlFlow flow;
  split_blocks(routine, flow);
  const std::vector<std::uint32_t> defined = definitions(routine);
  std::size_t edges = 0;
  for (std::uint32_t index = 0; index < flow.blocks.size(); ++index) {
    BasicBlock& block = flow.blocks[index];
    const Line& last = routine.lines[block.lines.end - 1];
    block.falls_through =
        (last.jump == Jump::never || last.is_guarded()) && index + 1 < flow.blocks.size();
    if (edges > most_steps_a_line * routine.lines.size()) {
      flow.is_complete = false;
    } else if (last.jump == Jump::branch) {
      add_targets(routine, defined, flow, block);
    }
    edges += block.targets.size();
    std::ranges::sort(block.targets);
    block.targets.erase(std::ranges::unique(block.targets).begin(), block.targets.end());
    for (const std::uint32_t next : flow.successors(index))
      flow.blocks[next].predecessors.push_back(index);
  }
  return flow;
}

std::vector<std::pair<std::uint32_t, std::uint32_t>> back_edges(const ControlFlow& flow) {
  enum class State : std::uint8_t { unseen, on_path, done };
  std::vector<State> states(flow.blocks.size(), State::unseen);
  std::vector<std::pair<std::uint32_t, std::uint32_t>> edges;
  std::vector<std::pair<std::uint32_t, std::vector<std::uint32_t>>> path;
  const auto enter = [&](std::uint32_t block) {
    states[block] = State::on_path;
    path.emplace_back(block, flow.successors(block));
  };
  if (!flow.blocks.empty()) enter(0);
  while (!path.empty()) {
    auto& [block, untried] = path.back();
    if (untried.empty()) {
      states[block] = State::done;
      path.pop_back();
      continue;
    }
    const std::uint32_t next = untried.back();
    untried.pop_back();
    if (states[next] == State::on_path) edges.emplace_back(block, next);
    if (states[next] == State::unseen) enter(next);
  }
  return edges;
}

std::vector<std::vector<std::uint32_t>> innermost_loops(const ControlFlow& flow) {
  std::map<std::uint32_t, std::vector<std::uint32_t>> latches;
  for (const auto& [from, to] : back_edges(flow)) latches[to].push_back(from);
  std::vector<std::uint32_t> owner(flow.blocks.size(), none);
  for (const auto& [header, from] : latches) owner[header] = header;
  std::vector<std::vector<std::uint32_t>> loops;
  std::size_t steps = 0;
  for (auto& [header, pending] : latches) {
    if (steps > most_steps_a_line * flow.block_of.size()) break;
    // The walk goes back from the latches. An outer loop meets an inner header, and is dropped.
    std::vector<std::uint32_t> body{header};
    bool is_innermost = true;
    while (is_innermost && !pending.empty()) {
      const std::uint32_t block = pending.back();
      pending.pop_back();
      if (owner[block] == header) continue;
      ++steps;
      is_innermost = block != 0 && !latches.contains(block);
      body.push_back(block);
      const auto& before = flow.blocks[block].predecessors;
      pending.insert(pending.end(), before.begin(), before.end());
      if (is_innermost) owner[block] = header;
    }
    if (!is_innermost) continue;
    std::ranges::sort(body);
    loops.push_back(std::move(body));
  }
  return loops;
}

}  // namespace twinkern::ptx
