#include "report/document/document.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace twinkern {

void Table::drop_column(std::size_t index) {
  columns.erase(columns.begin() + static_cast<std::ptrdiff_t>(index));
  for (std::vector<Cell>& row : rows) row.erase(row.begin() + static_cast<std::ptrdiff_t>(index));
  if (index < keys) --keys;
}

void Table::drop_empty_columns() {
  for (std::size_t column = columns.size(); column-- > keys;) {
    if (std::ranges::all_of(rows, [&](const auto& row) { return row[column].text.empty(); }))
      drop_column(column);
  }
}

void Table::drop_minor_columns() {
  const auto fits = [&] {
    const std::string text = to_text({*this}, false);
    return text.find("\n\n") == std::string::npos;
  };
  while (columns.size() > keys && columns.back().is_minor && !fits())
    drop_column(columns.size() - 1);
}

Strings Verbatim::plain_lines() const {
  Strings plain;
  for (const auto& pieces : lines) {
    std::string& line = plain.emplace_back();
    for (const Cell& piece : pieces) line += piece.text;
    line.erase(line.find_last_not_of(' ') + 1);
  }
  return plain;
}

std::size_t display_width(const std::string& text) {
  if (std::ranges::all_of(text, [](unsigned char c) { return c < 0x80; })) return text.size();
  // fmt tells a width only by how much it pads.
  const std::size_t field = 2 * text.size();
  return field - (fmt::formatted_size("{:{}}", text, field) - text.size());
}

void add_list(Document& document, const std::string& heading, const Strings& items) {
  if (items.empty()) return;
  document.emplace_back(Heading{heading});
  document.emplace_back(Bullets{items});
}

}  // namespace twinkern
