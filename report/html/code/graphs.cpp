#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "core/system/graphviz.hpp"
#include "core/system/process.hpp"
#include "report/html/code/code_parts.hpp"
#include "report/html/markup.hpp"

namespace twinkern::html {
namespace {

// Graphviz's time grows faster than the nodes, and starting it costs as much as a few dozen.
constexpr std::size_t start_in_nodes = 50;
constexpr std::size_t second_in_nodes = 1000;
constexpr std::size_t most_nodes = 2000;

constexpr std::string_view blank_mark = "¤";

/// Notes the text, and gives a numbered blank of at least `width` letters to stand in its place.
std::string blank_for(const std::string& text, std::size_t width, Strings& texts) {
  texts.push_back(text);
  return fmt::format("{}{:0{}}", blank_mark, texts.size() - 1, width - 1);
}

void take_numbers(std::string& line, Strings& texts) {
  constexpr const char* digits = "0123456789";
  for (auto at = line.find_first_of(digits); at != std::string::npos;) {
    std::size_t size = std::min(line.find_first_not_of(digits, at), line.size()) - at;
    const bool is_free = at == 0 || std::string_view(" +-[").find(line[at - 1]) != line.npos;
    if (is_free && line[at + size] != '.') {
      const std::string blank = blank_for(line.substr(at, size), (size + 4) / 5 * 5, texts);
      line.replace(at, size, blank);
      size = blank.size();
    }
    at = line.find_first_of(digits, at + size);
  }
}

/// The sizes of one kernel give graphs that differ only in their numbers, and rows name one side
/// differently. With a blank in the place of each, they can share a layout. Gives the blanks'
/// texts.
Strings take_varying_texts(std::vector<ptx::Graph>& graphs) {
  Strings texts;
  for (ptx::Graph& graph : graphs) {
    const std::size_t end = graph.title.find('\n') + 1;
    const std::string side = graph.title.substr(end);
    graph.title = replace_all(graph.title.substr(0, end), blank_mark, "?") +
                  blank_for(side, (side.size() + 11) / 12 * 12 + 1, texts);
    for (ptx::Node& node : graph.nodes) {
      for (std::string& line : node.text) take_numbers(line, texts);
    }
  }
  return texts;
}

/// Encodes a picture for a `data:` address in single quotes.
std::string encoded(std::string_view svg) {
  std::string out;
  for (const char c : svg) {
    const auto code = static_cast<unsigned char>(c);
    if (code >= ' ' && code < 0x7F && std::string_view("%#'&").find(c) == std::string_view::npos) {
      out += c;
    } else {
      out += fmt::format("%{:02X}", code);
    }
  }
  return out;
}

/// Marks do not move a node, so graphs that differ only in them can share a layout too. This takes
/// the marks off, and gives the elements by which Graphviz names the nodes that had them.
std::unordered_set<std::string> take_marks(std::vector<ptx::Graph>& graphs) {
  std::unordered_set<std::string> titles;
  for (std::size_t g = 0; g < graphs.size(); ++g) {
    for (std::size_t n = 0; n < graphs[g].nodes.size(); ++n) {
      if (std::exchange(graphs[g].nodes[n].is_marked, false))
        titles.insert(fmt::format("<title>g{}n{}</title>", g, n));
    }
  }
  return titles;
}

/// Outlines the marked nodes, and removes Graphviz's comments and the tips that number the nodes.
std::string finished(const std::string& svg, const std::unordered_set<std::string>& marked) {
  std::string out;
  bool is_marked = false;
  for (std::string& line : split(svg.substr(std::min(svg.find("<svg"), svg.size())), '\n')) {
    if (line.starts_with("<!--") || line.starts_with("<title>")) {
      is_marked = marked.contains(line);
      continue;
    }
    constexpr std::string_view stroke = R"( stroke=")";
    if (const auto at = line.find(stroke); std::exchange(is_marked, false) && at != line.npos) {
      const std::size_t colour = at + stroke.size();
      line.replace(colour, line.find('"', colour) - colour,
                   fmt::format(R"({}" stroke-width="2.5)", ptx::mark_colour));
    }
    out += line.starts_with(R"(<g id="node)") || line.starts_with(R"(<g id="edge)") ? "<g>" : line;
  }
  return out;
}

std::size_t nodes_in(const std::vector<ptx::Graph>& graphs) {
  std::size_t nodes = 0;
  for (const ptx::Graph& graph : graphs) nodes += graph.nodes.size();
  return nodes;
}

/// A graph is shown as an image, so that nothing in it can act on the page.
Fragments image_of(const std::string& name, std::string_view svg, const Strings& texts) {
  Fragments out{
      R"(<figure class="graph">)" +
      fmt::format(R"(<img alt="data flow of {}" src='data:image/svg+xml,)", escape(name))};
  for (auto at = svg.find(blank_mark); at != std::string_view::npos; at = svg.find(blank_mark)) {
    out.push_back(encoded(svg.substr(0, at)));
    svg.remove_prefix(at + blank_mark.size());
    std::size_t index = 0;
    svg.remove_prefix(std::from_chars(svg.data(), svg.data() + svg.size(), index).ptr - svg.data());
    out.push_back(index < texts.size() ? encoded(escape(texts[index])) : "?");
  }
  out.push_back(encoded(svg) + "'></figure>");
  return out;
}

}  // namespace

GraphDrawer::GraphDrawer(const CodeBudget& budget)
    : budget_(budget), program_(find_program("dot")) {}

Fragments GraphDrawer::picture(const std::string& kernel, std::vector<ptx::Graph> graphs) {
  const std::string name = graphs.size() == 1 ? replace_all(graphs[0].title, "\n", ", ") : kernel;
  const Strings texts = take_varying_texts(graphs);
  const auto marked = take_marks(graphs);
  const std::string dot = ptx::to_dot(graphs);
  const auto image = [&] { return image_of(name, finished(drawn_.at(dot), marked), texts); };
  if (drawn_.contains(dot)) return image();
  const std::size_t nodes = nodes_in(graphs);
  const auto refuse = [&](const std::string& why) {
    add_unique(warnings_, why);
    return Fragments{remark(why)};
  };
  if (!program_) {
    return refuse(
        "There are no data-flow graphs: Graphviz was not found where this report was written.");
  }
  const auto leave_out = [&](std::string_view why, std::string_view remedy) {
    return refuse(
        fmt::format("The data-flow graph of {} is left out: {}. {}", kernel, why, remedy));
  };
  constexpr std::string_view as_text = "`twinkern ptx graph --format dot` writes it.";
  const auto too_slow = [&] { return leave_out("Graphviz found no layout in time", as_text); };
  if (nodes > most_nodes) return leave_out("it is too large to draw", as_text);
  if (timed_out_.contains(dot)) return too_slow();
  if (spent_ > budget_.nodes)
    return refuse("Some graphs were left out, to keep the report quick. --all-code draws them.");
  spent_ += start_in_nodes + nodes + nodes * nodes / 1500;
  try {
    if (auto svg = draw_graph(*program_, dot, "svg", budget_.seconds_of_one)) {
      drawn_[dot] = std::move(*svg);
      return image();
    }
    timed_out_.insert(dot);
    spent_ += second_in_nodes * budget_.seconds_of_one;
    return too_slow();
  } catch (const std::runtime_error& error) {
    return refuse(fmt::format("No graph was drawn: {}", error.what()));
  }
}

Fragments GraphDrawer::tab(const ShownDiff& shown) {
  Fragments out{text_in(
      "p", "",
      std::string(
          "What each store is computed from, by the PTX. Addresses and guards are left out.") +
          (shown.is_single ? "" : " Orange marks what differs."))};
  for (const ptx::FunctionDiff& function : shown.diff.functions) {
    if (!shown.is_launched(function)) continue;
    std::vector<ptx::Graph> graphs;
    std::string kernel;
    for (int side = 0; side < (shown.is_single ? 1 : 2); ++side) {
      const ptx::Routine* routine = function.ptx.routines[side];
      if (routine == nullptr) continue;
      ptx::Graph& graph = graphs.emplace_back(ptx::data_flow_graph(*routine));
      kernel = ptx::short_title(routine->name);
      graph.title = kernel + '\n' + shown.diff.names[side];
    }
    if (graphs.size() == 2) ptx::mark_differences(graphs[0], graphs[1], function.ptx.rows);
    if (graphs.size() < 2 || nodes_in(graphs) <= ptx::most_nodes_laid_out_fully) {
      std::ranges::move(picture(kernel, std::move(graphs)), std::back_inserter(out));
      continue;
    }
    // Large graphs stand in a frame each, where both stay in view and other rows can reuse each.
    out.emplace_back(R"(<div class="graphs">)");
    for (ptx::Graph& graph : graphs)
      std::ranges::move(picture(kernel, {std::move(graph)}), std::back_inserter(out));
    out.emplace_back("</div>");
  }
  return out;
}

}  // namespace twinkern::html
