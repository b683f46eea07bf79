#include <fmt/format.h>

#include "report/document.hpp"

namespace twinkern {
namespace {

/// Backticks pass, since messages use them to mark commands.
std::string escape(const std::string& text) {
  constexpr std::string_view special = "\\|*_<[~$";
  std::string out;
  bool in_code = false;
  for (const char c : text) {
    if (c == '`') in_code = !in_code;
    if (!in_code && special.find(c) != std::string_view::npos) out += '\\';
    out += c == '\n' ? ' ' : c;
  }
  return out;
}

std::string line_of(const Strings& cells) { return "| " + join(cells, " | ") + " |\n"; }

struct MarkdownWriter {
  std::string operator()(const Heading& heading) const {
    return fmt::format("{} {}\n", std::string(heading.level, '#'), escape(heading.text));
  }
  std::string operator()(const Paragraph& paragraph) const { return escape(paragraph.text) + '\n'; }
  std::string operator()(const Bullets& bullets) const {
    std::string out;
    for (const std::string& item : bullets.items) out += "- " + escape(item) + '\n';
    return out;
  }
  std::string operator()(const Verbatim& verbatim) const {
    const std::string text = join(verbatim.plain_lines(), "\n");
    std::string fence = "```";
    while (text.find(fence) != std::string::npos) fence += fence;
    return fmt::format("{0}{1}\n{2}\n{0}\n", fence, verbatim.language, text);
  }
  std::string operator()(const Table& table) const {
    Strings titles;
    Strings rules;
    for (const Column& column : table.columns) {
      titles.push_back(escape(column.title));
      rules.emplace_back(column.align == Align::right ? "---:" : "---");
    }
    std::string out = line_of(titles) + line_of(rules);
    for (const auto& row : table.rows) {
      Strings cells;
      for (const Cell& cell : row) cells.push_back(escape(trim(cell.text)));
      out += line_of(cells);
    }
    return out;
  }
};

}  // namespace

std::string to_markdown(const Document& document) {
  Strings blocks;
  for (const Block& block : document) blocks.push_back(std::visit(MarkdownWriter(), block));
  return join(blocks, "\n");
}

}  // namespace twinkern
