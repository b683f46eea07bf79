#pragma once

#include "ptx_tools/diff/routine_diff.hpp"

namespace twinkern::ptx {

enum class NodeKind : std::uint8_t { input, load, operation, store, merge, block };

struct Node {
  NodeKind kind = NodeKind::operation;
  std::vector<std::string> text{};  ///< Each string is one line of the node's label.
  std::uint32_t line = none;  ///< `line` is the index of the node's instruction in the routine.
  bool is_marked = false;
};

struct Edge {
  std::uint32_t from = 0;
  std::uint32_t to = 0;
  std::string label{};
  bool goes_back = false;
};

struct Graph {
  std::string title{};
  std::vector<Node> nodes{};
  std::vector<Edge> edges{};
};

/// Shows what each store, atomic and call is computed from, back to loads, parameters and special
/// registers. Moves, guards and the computing of addresses are left out.
Graph data_flow_graph(const Routine& routine);

/// Shows the basic blocks, with their instructions.
Graph control_flow_graph(const Routine& routine);

/// Marks, in two data-flow graphs, the operations that the diff shows as different, and the loads,
/// stores and inputs that the other graph lacks, however their addresses are computed.
void mark_differences(Graph& a, Graph& b, const std::vector<Row>& rows);

/// Graphviz spends nearly all its time on straightening edges, and each edge's label adds a node to
/// that work. A larger picture gets fewer rounds of it, and its labels stand at the arrows' heads.
constexpr std::size_t most_nodes_laid_out_fully = 150;

/// Marked nodes are outlined in this colour.
constexpr const char* mark_colour = "#d9480f";

/// Returns Graphviz source with a box for each graph, from left to right. Node 3 of the first
/// graph is named g0n3.
std::string to_dot(const std::vector<Graph>& graphs);

}  // namespace twinkern::ptx
