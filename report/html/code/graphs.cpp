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

/// The sizes of one kernel give graphs that differ only in their numbers, and can share a layout.
/// This puts a blank, at least as wide, in the place of each. Gives the numbers.
Strings take_numbers(std::vector<ptx::Graph>& graphs) {
  Strings numbers;
  const auto take = [&](std::string& line) {
    constexpr const char* digits = "0123456789";
    for (auto at = line.find_first_of(digits); at != std::string::npos;) {
      std::size_t size = std::min(line.find_first_not_of(digits, at), line.size()) - at;
      const bool is_free = at == 0 || std::string_view(" +-[").find(line[at - 1]) != line.npos;
      if (is_free && size > 1) {
        const std::string blank =
            fmt::format("{}{:0{}}", blank_mark, numbers.size(), (size + 4) / 5 * 5 - 1);
        numbers.push_back(line.substr(at, size));
        line.replace(at, size, blank);
        size = blank.size();
      }
      at = line.find_first_of(digits, at + size);
    }
  };
  for (ptx::Graph& graph : graphs) {
    graph.title = replace_all(graph.title, blank_mark, "?");
    for (ptx::Node& node : graph.nodes) std::ranges::for_each(node.text, take);
  }
  return numbers;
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

/// Removes Graphviz's comments, and the tips that name nodes by their numbers.
std::string trimmed(const std::string& svg) {
  std::string out;
  for (const std::string& line : split(svg.substr(std::min(svg.find("<svg"), svg.size())), '\n')) {
    if (line.starts_with("<!--") || line.starts_with("<title>")) continue;
    out += line.starts_with(R"(<g id="node)") || line.starts_with(R"(<g id="edge)") ? "<g>" : line;
  }
  return out;
}

/// A graph is shown as an image, so that nothing in it can act on the page.
Fragments image_of(std::string_view svg, const Strings& numbers) {
  Fragments out{R"(<figure class="graph"><img alt="data-flow graph" src='data:image/svg+xml,)"};
  for (auto at = svg.find(blank_mark); at != std::string_view::npos; at = svg.find(blank_mark)) {
    out.push_back(encoded(svg.substr(0, at)));
    svg.remove_prefix(at + blank_mark.size());
    std::size_t index = 0;
    svg.remove_prefix(std::from_chars(svg.data(), svg.data() + svg.size(), index).ptr - svg.data());
    out.push_back(index < numbers.size() ? numbers[index] : "?");
  }
  out.push_back(encoded(svg) + "'></figure>");
  return out;
}

}  // namespace

GraphDrawer::GraphDrawer(const CodeBudget& budget)
    : budget_(budget), program_(find_program("dot")) {}

Fragments GraphDrawer::picture(const std::string& kernel, std::vector<ptx::Graph> graphs) {
  const Strings numbers = take_numbers(graphs);
  const std::string dot = ptx::to_dot(graphs);
  if (drawn_.contains(dot)) return image_of(drawn_.at(dot), numbers);
  std::size_t nodes = 0;
  for (const ptx::Graph& graph : graphs) nodes += graph.nodes.size();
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
  if (nodes > budget_.nodes_of_one)
    return leave_out("it is slow to draw", "`twinkern report --all-code` tries it.");
  if (spent_ > budget_.nodes)
    return refuse("Some graphs were left out, to keep the report quick. --all-code draws them.");
  spent_ += start_in_nodes + nodes + nodes * nodes / 200;
  try {
    if (const auto svg = draw_graph(*program_, dot, "svg", budget_.seconds_of_one))
      return image_of(drawn_[dot] = trimmed(*svg), numbers);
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
    std::ranges::move(picture(kernel, std::move(graphs)), std::back_inserter(out));
  }
  return out;
}

}  // namespace twinkern::html
