#include <fmt/core.h>

#include "core/process.hpp"
#include "ptx_tools/graph.hpp"
#include "report/html/code_parts.hpp"
#include "report/html/markup.hpp"

namespace twinkern::html {
namespace {

// Graphviz's time grows faster than the nodes, and starting it costs as much as a few dozen.
constexpr std::size_t most_nodes = 300;
constexpr std::size_t most_nodes_of_all_code = 2000;
constexpr std::size_t start_in_nodes = 50;
constexpr std::size_t budget_in_nodes = 3000;

/// As a picture, nothing in it can act on the page.
std::string image_of(const std::string& svg) {
  std::string address = "data:image/svg+xml,";
  for (const char c : svg.substr(std::min(svg.find("<svg"), svg.size()))) {
    const auto code = static_cast<unsigned char>(c);
    const bool is_plain =
        code >= ' ' && code < 0x7F && c != '%' && c != '#' && c != '\'' && c != '&';
    address += is_plain ? std::string(1, c) : fmt::format("%{:02X}", code);
  }
  return R"(<figure class="graph"><img alt="data-flow graph" src=')" + address + "'></figure>";
}

}  // namespace

GraphDrawer::GraphDrawer(bool all) : all_(all), program_(find_program("dot")) {}

std::string GraphDrawer::picture(const std::string& dot, std::size_t nodes) {
  if (const auto found = drawn_.find(dot); found != drawn_.end()) return found->second;
  const auto refuse = [&](const std::string& why) {
    add_unique(warnings_, why);
    return remark(why);
  };
  if (!program_) {
    return refuse(
        "There are no data-flow graphs: Graphviz was not found where this report was written.");
  }
  if (nodes > most_nodes_of_all_code)
    return refuse("A graph is too large to draw. `twinkern ptx graph --format dot` writes it.");
  if (!all_ && (nodes > most_nodes || spent_ > budget_in_nodes))
    return refuse("Some graphs were left out, to keep the report quick. --all-code draws them.");
  spent_ += start_in_nodes + nodes + nodes * nodes / 200;
  try {
    const TempFolder folder;
    write_file(folder.path() / "graph.dot", dot);
    const ProcessResult result = run_process({*program_, "-Tsvg", folder.path() / "graph.dot"});
    if (result.status != 0) throw InputError(trim(result.err));
    return drawn_[dot] = image_of(result.out);
  } catch (const std::runtime_error& error) {
    return refuse(fmt::format("Graphviz drew no graph: {}", error.what()));
  }
}

Fragments GraphDrawer::tab(const ShownDiff& shown) {
  Fragments out{text_in(
      "p", "",
      std::string(
          "What each store is computed from, by the PTX. Addresses and guards are left out.") +
          (shown.is_single ? "" : " An orange edge marks what differs between the sides."))};
  for (const ptx::FunctionDiff& function : shown.diff.functions) {
    if (!shown.is_launched(function)) continue;
    std::vector<ptx::Graph> graphs;
    std::size_t nodes = 0;
    for (int side = 0; side < (shown.is_single ? 1 : 2); ++side) {
      const ptx::Routine* routine = function.ptx.routines[side];
      if (routine == nullptr) continue;
      ptx::Graph& graph = graphs.emplace_back(ptx::data_flow_graph(*routine));
      graph.title = ptx::short_title(routine->name) + '\n' + shown.diff.names[side];
      nodes += graph.nodes.size();
    }
    if (graphs.size() == 2) ptx::mark_differences(graphs[0], graphs[1], function.ptx.rows);
    out.push_back(picture(ptx::to_dot(graphs), nodes));
  }
  return out;
}

}  // namespace twinkern::html
