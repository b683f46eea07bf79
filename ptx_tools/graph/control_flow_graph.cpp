#include <fmt/core.h>

#include <set>

#include "ptx_tools/graph/graph.hpp"
#include "ptx_tools/ir/flow.hpp"

namespace twinkern::ptx {
namespace {

/// A block with more lines than this shows only its first and last lines.
constexpr std::size_t most_lines = 24;
constexpr std::size_t most_letters = 72;

Node node_of(const Routine& routine, const BasicBlock& block, std::uint32_t index) {
  std::string name = index == 0 ? "entry:" : "";
  std::vector<std::string> text;
  std::uint32_t first = 0;
  for (const std::uint32_t each : block.lines.indices()) {
    const Line& line = routine.lines[each];
    if (line.kind == LineKind::label) name = line.opcode();
    if (!line.is_instruction()) continue;
    if (text.empty()) first = line.number;
    text.push_back(line.text.size() > most_letters ? line.text.substr(0, most_letters) + "…"
                                                   : line.text);
  }
  const std::size_t count = text.size();
  if (count > most_lines) {
    text.erase(text.begin() + most_lines / 2, text.end() - most_lines / 2);
    text[most_lines / 2] = fmt::format("… {} more …", count - most_lines + 1);
  }
  std::string title = fmt::format("{}{}{} instruction{}", name, name.empty() ? "" : " ", count,
                                  count == 1 ? "" : "s");
  if (count > 0) title += fmt::format(" from line {}", first);
  text.insert(text.begin(), title);
  return {NodeKind::block, text};
}

}  // namespace

Graph control_flow_graph(const Routine& routine) {
  const ControlFlow flow = control_flow(routine);
  const auto edges = back_edges(flow);
  const std::set<std::pair<std::uint32_t, std::uint32_t>> back(edges.begin(), edges.end());
  Graph graph;
  for (std::uint32_t index = 0; index < flow.blocks.size(); ++index) {
    const BasicBlock& block = flow.blocks[index];
    graph.nodes.push_back(node_of(routine, block, index));
    const std::string guard(routine.lines[block.lines.end - 1].field(guard_field));
    for (const std::uint32_t target : block.targets)
      graph.edges.push_back({index, target, guard, back.contains({index, target})});
    if (block.falls_through)
      graph.edges.push_back({index, index + 1, "", back.contains({index, index + 1})});
  }
  return graph;
}

}  // namespace twinkern::ptx
