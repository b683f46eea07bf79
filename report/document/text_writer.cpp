#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "report/document/document.hpp"

namespace twinkern {
namespace {

constexpr std::size_t gap = 2;

std::string without_trailing_blanks(std::string line) {
  line.erase(line.find_last_not_of(' ') + 1);
  return line;
}

/// Control characters become blanks, so that a name from someone's file cannot steer the terminal.
std::string printable(std::string text) {
  std::ranges::replace_if(
      text, [](unsigned char c) { return c < ' ' && c != '\n' && c != '\t'; }, ' ');
  return text;
}

/// Wrapping keeps the text's own line breaks, as in a compiler's log. A word is never broken, since
/// it may be a path.
std::string wrap(const std::string& text, const std::string& marker) {
  const std::string indent(marker.size(), ' ');
  std::string out;
  for (std::string rest : split(printable(text), '\n')) {
    const std::size_t room = text_width - indent.size();
    do {
      std::size_t end = rest.size() <= room ? rest.size() : rest.rfind(' ', room);
      if (end == std::string::npos || end == 0) end = rest.find(' ', room);
      end = std::min(end, rest.size());
      out += without_trailing_blanks((out.empty() ? marker : indent) + rest.substr(0, end));
      out += '\n';
      rest.erase(0, end + 1);
    } while (!rest.empty());
  }
  return out;
}

/// Gives the columns' titles as rows. A title with fewer lines than another stands at the bottom.
std::vector<std::vector<Cell>> title_rows(const Table& table) {
  std::size_t height = 1;
  for (const Column& column : table.columns)
    height = std::max(height, split(column.title, '\n').size());
  std::vector<std::vector<Cell>> rows(height);
  for (const Column& column : table.columns) {
    Strings lines = split(column.title, '\n');
    lines.insert(lines.begin(), height - lines.size(), "");
    for (std::size_t i = 0; i < height; ++i) rows[i].push_back({lines[i], Tone::quiet});
  }
  return rows;
}

struct TextWriter {
  bool colour = false;

  [[nodiscard]] std::string paint(const std::string& text, const char* code) const {
    if (!colour || text.empty() || *code == '\0') return text;
    return fmt::format("\x1b[{}m{}\x1b[0m", code, text);
  }

  [[nodiscard]] std::string paint(const Cell& cell) const {
    constexpr std::array codes{"", "2", "1;36", "1;31", "31", "32", "1;7;31", "1;7;32", "33"};
    return paint(printable(cell.text), codes.at(static_cast<std::size_t>(cell.tone)));
  }

  [[nodiscard]] std::string pad(const Cell& cell, std::size_t width, Align align) const {
    const std::string blanks(width - display_width(cell.text), ' ');
    const std::string text = paint(cell);
    return std::string(gap, ' ') + (align == Align::right ? blanks + text : text + blanks);
  }

  std::string operator()(const Heading& heading) const {
    return paint(without_newline(wrap(heading.text, "")), heading.level == 1 ? "1;4" : "1") + '\n';
  }
  std::string operator()(const Paragraph& paragraph) const { return wrap(paragraph.text, ""); }
  std::string operator()(const Bullets& bullets) const {
    std::string out;
    for (const std::string& item : bullets.items) out += wrap(item, "- ");
    return out;
  }

  std::string operator()(const Verbatim& verbatim) const {
    std::string out;
    for (const auto& pieces : verbatim.lines) {
      for (const Cell& piece : pieces) {
        if (colour && !trim(piece.text).empty()) {
          out += paint(piece);
        } else {
          out += printable(piece.text);
        }
      }
      out.erase(out.find_last_not_of(' ') + 1) += '\n';
    }
    return out;
  }

  std::string operator()(const Table& table) const {
    std::vector<std::vector<Cell>> rows = title_rows(table);
    rows.insert(rows.end(), table.rows.begin(), table.rows.end());
    std::vector<std::size_t> widths(table.columns.size());
    for (const auto& row : rows) {
      for (std::size_t i = 0; i < row.size(); ++i)
        widths[i] = std::max(widths[i], display_width(row[i].text));
    }
    Strings parts;
    for (const auto& columns : fitting_parts(widths, table.keys)) {
      std::string& part = parts.emplace_back();
      for (const auto& row : rows) {
        std::string line;
        for (const std::size_t i : columns) line += pad(row[i], widths[i], table.columns[i].align);
        line = without_trailing_blanks(line);
        if (!line.empty()) part += line + '\n';
      }
    }
    return join(parts, "\n");
  }

  static std::string without_newline(std::string text) {
    text.pop_back();
    return text;
  }

  /// Divides the columns into parts that fit the width. Every part repeats the keys.
  static std::vector<std::vector<std::size_t>> fitting_parts(const std::vector<std::size_t>& widths,
                                                             std::size_t keys) {
    std::vector<std::vector<std::size_t>> parts(1);
    for (std::size_t column = 0; column < widths.size(); ++column) {
      std::size_t width = gap + widths[column];
      for (const std::size_t i : parts.back()) width += gap + widths[i];
      if (width > text_width && parts.back().size() > keys) {
        parts.push_back(parts.front());
        parts.back().resize(keys);
      }
      parts.back().push_back(column);
    }
    return parts;
  }
};

}  // namespace

std::string to_text(const Document& document, bool colour) {
  std::string out;
  const Block* previous = nullptr;
  for (const Block& block : document) {
    // A command or a conclusion belongs to the sentence before it.
    const bool is_joined =
        previous == nullptr || std::holds_alternative<Heading>(*previous) ||
        (std::holds_alternative<Paragraph>(*previous) && std::holds_alternative<Verbatim>(block));
    if (!is_joined) out += '\n';
    out += std::visit(TextWriter{colour}, block);
    previous = &block;
  }
  return out;
}

}  // namespace twinkern
