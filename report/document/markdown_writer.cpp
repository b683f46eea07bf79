#include <fmt/format.h>

#include "report/document/document.hpp"

namespace twinkern {
namespace {

/// Gives the length of the `command` that the text begins with, or 0. Messages put commands in
/// backticks, which must stay unescaped.
std::size_t command_length(std::string_view text) {
  const std::size_t end = text.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789 -.,=", 1);
  const bool is_closed = text.starts_with('`') && end > 1 && end < text.size() && text[end] == '`';
  return is_closed && !text.substr(end + 1).starts_with('`') ? end + 1 : 0;
}

std::string escape_markdown(std::string_view text) {
  constexpr std::string_view special = "\\|*_<[~$`&";
  std::string out;
  while (!text.empty()) {
    const std::size_t length = out.ends_with('`') ? 0 : command_length(text);
    if (length > 0) {
      out += text.substr(0, length);
    } else {
      if (special.find(text[0]) != std::string_view::npos) out += '\\';
      out += static_cast<unsigned char>(text[0]) < ' ' ? ' ' : text[0];
    }
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return out;
}

/// At the start of a line, more marks have a meaning: a heading, a quotation, a list.
std::string escape_line(const std::string& text) {
  std::string out = trim(escape_markdown(text));
  const std::size_t mark = std::min(out.find_first_not_of("0123456789"), out.size());
  const std::string_view marks = mark == 0 ? "#>+-" : ".)";
  const bool is_number = mark > 0 && mark + 1 < out.size() && out[mark + 1] != ' ';
  if (!is_number && marks.find(out[mark]) != std::string_view::npos) out.insert(mark, "\\");
  return out;
}

std::string line_of(const Strings& cells) { return "| " + join(cells, " | ") + " |\n"; }

struct MarkdownWriter {
  std::string operator()(const Heading& heading) const {
    return fmt::format("{} {}\n", std::string(heading.level, '#'),
                       replace_all(escape_markdown(heading.text), "#", "\\#"));
  }
  std::string operator()(const Paragraph& paragraph) const {
    return escape_line(paragraph.text) + '\n';
  }
  std::string operator()(const Bullets& bullets) const {
    std::string out;
    for (const std::string& item : bullets.items) out += "- " + escape_line(item) + '\n';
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
      titles.push_back(escape_markdown(column.title));
      rules.emplace_back(column.align == Align::right ? "---:" : "---");
    }
    std::string out = line_of(titles) + line_of(rules);
    for (const auto& row : table.rows) {
      Strings cells;
      for (const Cell& cell : row) cells.push_back(escape_markdown(trim(cell.text)));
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
