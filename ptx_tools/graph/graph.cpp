#include "ptx_tools/graph/graph.hpp"

#include <fmt/core.h>

#include <array>
#include <set>

namespace twinkern::ptx {
namespace {

std::string escape(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (c == '"' || c == '\\') escaped += '\\';
    if (c == '&') {
      escaped += "&amp;";
    } else if (c == '\n') {
      escaped += "\\n";
    } else {
      escaped += static_cast<unsigned char>(c) < ' ' ? ' ' : c;
    }
  }
  return escaped;
}

std::string node_attributes(const Node& node) {
  constexpr std::array looks{R"(fillcolor="#f1f1f1", style="filled,rounded")",
                             R"(fillcolor="#dcebfa")",
                             R"(fillcolor="#ffffff", style="filled,rounded")",
                             R"(fillcolor="#dcf2dc")",
                             R"(fillcolor="#f1f1f1", style="filled,rounded,dashed")",
                             R"(fillcolor="#ffffff", fontname="Courier")"};
  std::string label;
  for (const std::string& line : node.text)
    label += escape(line) + (node.kind == NodeKind::block ? "\\l" : "\\n");
  return fmt::format(
      R"(label="{}", {}{})", label, looks.at(static_cast<std::size_t>(node.kind)),
      node.is_marked ? fmt::format(R"(, color="{}", penwidth=2.5)", mark_colour) : "");
}

}  // namespace

void mark_differences(Graph& a, Graph& b, const std::vector<Row>& rows) {
  for (const int side : {0, 1}) {
    std::set<std::uint32_t> differing;
    for (const Row& row : rows) {
      if (row.change != Change::same && row.change != Change::moved)
        differing.insert(row.lines[side]);
    }
    std::set<std::vector<std::string>> theirs;
    for (const Node& node : (side == 0 ? b : a).nodes) theirs.insert(node.text);
    for (Node& node : (side == 0 ? a : b).nodes) {
      node.is_marked = node.kind == NodeKind::operation ? differing.contains(node.line)
                                                        : !theirs.contains(node.text);
    }
  }
}

std::string to_dot(const std::vector<Graph>& graphs) {
  std::size_t nodes = 0;
  for (const Graph& graph : graphs) nodes += graph.nodes.size();
  const bool is_large = nodes > most_nodes_laid_out_fully;
  std::string dot = R"(digraph ptx {
  graph [fontname="Helvetica", fontsize=12, nodesep=0.3, ranksep=0.35, color="#999999"];
  node [fontname="Helvetica", fontsize=11, shape=box, style=filled, color="#555555", height=0.3];
  edge [fontname="Helvetica", fontsize=10, color="#555555", arrowsize=0.7];
)";
  if (is_large) dot += "  graph [nslimit=0.5, mclimit=0.1, ranksep=0.5];\n";
  for (std::size_t g = 0; g < graphs.size(); ++g) {
    const Graph& graph = graphs[g];
    dot += fmt::format("  subgraph cluster_{} {{\n    label=\"{}\";\n", g, escape(graph.title));
    // Graphviz draws no box for a graph without nodes, so an empty graph gets a placeholder.
    if (graph.nodes.empty())
      dot += fmt::format("    g{} [label=\"no stores\", shape=plain, style=solid];\n", g);
    for (std::size_t n = 0; n < graph.nodes.size(); ++n)
      dot += fmt::format("    g{}n{} [{}];\n", g, n, node_attributes(graph.nodes[n]));
    for (const Edge& edge : graph.edges) {
      dot += fmt::format("    g{0}n{1} -> g{0}n{2}", g, edge.from, edge.to);
      if (!edge.label.empty()) {
        dot += fmt::format(
            is_large ? fmt::runtime(R"( [headlabel="{}", labeldistance=1.6, labelangle=-15])")
                     : fmt::runtime(R"( [label=" {}"])"),
            escape(edge.label));
      }
      dot += edge.goes_back ? " [style=dashed];\n" : ";\n";
    }
    dot += "  }\n";
  }
  return dot + "}\n";
}

}  // namespace twinkern::ptx
