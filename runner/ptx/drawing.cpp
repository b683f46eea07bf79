#include <fmt/core.h>

#include "core/system/graphviz.hpp"
#include "core/system/process.hpp"
#include "ptx_tools/analysis/uses.hpp"
#include "ptx_tools/graph/graph.hpp"
#include "ptx_tools/ir/lowering.hpp"
#include "runner/ptx/jobs.hpp"
#include "runner/ptx/module_choice.hpp"

namespace twinkern {
namespace {

/// Graphviz takes minutes to lay out a larger graph, and nobody can read the picture.
constexpr std::size_t most_nodes_drawn = 2000;
constexpr int most_drawing_s = 120;

class Drawing {
 public:
  explicit Drawing(const PtxRequest& request) : selection_(request.selection()) {
    const Strings kinds = drawing_kinds();
    const std::string kind = request.has("kind") ? request.value("kind") : kinds[0];
    if (!contains(kinds, kind)) throw InputError("--kind: " + unknown_name("kind", kind, kinds));
    is_data_flow_ = kind == kinds[0];
  }

  void add_module(const ptx::Listing& listing) {
    const ptx::Module& module = listing.module;
    const ptx::Globals globals = ptx::globals_of(module);
    for (const ptx::Function* function : ptx::chosen_functions(module, selection_))
      add(ptx::lower_function(module, globals, *function), listing);
  }

  void add_pair(const PtxInput& a, const PtxInput& b) {
    const ptx::ModuleDiff diff(a.listing, b.listing, side_names(a, b), selection_);
    for (const ptx::FunctionDiff& function : diff.functions) {
      const auto [first, second] = function.ptx.routines;
      if (first != nullptr) add(*first, a.listing);
      if (second != nullptr) add(*second, b.listing);
      if (first != nullptr && second != nullptr && is_data_flow_)
        ptx::mark_differences(graphs_[graphs_.size() - 2], graphs_.back(), function.ptx.rows);
    }
  }

  [[nodiscard]] std::string render(const std::string& format) const {
    if (graphs_.empty()) throw InputError("there is no function with a body to draw");
    std::string dot = ptx::to_dot(graphs_);
    if (format == "dot") return dot;
    std::size_t nodes = 0;
    for (const ptx::Graph& graph : graphs_) nodes += graph.nodes.size();
    if (nodes > most_nodes_drawn) {
      throw InputError(
          fmt::format("the graph has {} nodes, and a picture takes {}; choose with --kernel, or "
                      "take --format dot",
                      nodes, most_nodes_drawn));
    }
    const auto program = find_program("dot");
    if (!program)
      throw Unsupported(
          "Graphviz was not found. Install it (apt install graphviz), or take --format dot");
    if (auto picture = draw_graph(*program, dot, format, most_drawing_s))
      return std::move(*picture);
    throw InputError(
        fmt::format("Graphviz found no layout in {} s; choose with --kernel, or take --format dot",
                    most_drawing_s));
  }

 private:
  void add(const ptx::Routine& routine, const ptx::Listing& listing) {
    graphs_.push_back(is_data_flow_ ? ptx::data_flow_graph(routine)
                                    : ptx::control_flow_graph(routine));
    graphs_.back().title =
        trim(join({ptx::short_title(routine.name), listing.path, listing.producer}, "\n"));
  }

  ptx::Selection selection_;
  bool is_data_flow_ = true;
  std::vector<ptx::Graph> graphs_;
};

}  // namespace

std::string draw_ptx(const PtxRequest& request, const Catalogue& catalogue,
                     const std::string& format) {
  const Strings formats = drawing_formats();
  if (!contains(formats, format)) throw InputError(unknown_name("format", format, formats));
  Drawing drawing(request);
  std::vector<PtxInput> inputs = load_ptx(request, catalogue);
  const std::size_t together = arrange_in_pairs(inputs) ? 2 : 1;
  keep_chosen(inputs, request.selection(), together);
  for (std::size_t i = 0; i < inputs.size(); i += together) {
    if (together == 2) {
      drawing.add_pair(inputs[i], inputs[i + 1]);
    } else {
      drawing.add_module(inputs[i].listing);
    }
  }
  return drawing.render(format);
}

}  // namespace twinkern
