#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "core/util/text.hpp"

// A document holds what a report says, apart from how a format writes it.
namespace twinkern {

enum class Tone : std::uint8_t {
  plain,
  quiet,
  notable,
  bad,
  removed,
  added,
  removed_part,
  added_part,
  moved
};

struct Cell {
  std::string text;
  Tone tone = Tone::plain;
};

enum class Align : std::uint8_t { right, left };

struct Column {
  std::string title;  ///< A title may have two lines.
  Align align = Align::right;
  bool is_minor = false;  ///< A short report drops such a column sooner than continue its table.
};

struct Table {
  std::vector<Column> columns{};
  std::vector<std::vector<Cell>> rows{};
  /// This many leading columns name a row, and repeat where a table is continued.
  std::size_t keys = 1;

  void drop_column(std::size_t index);
  /// Removes the columns, keys apart, in which no row has any text.
  void drop_empty_columns();
  /// Removes minor columns from the end until the table fits `text_width`.
  void drop_minor_columns();
};

struct Heading {
  std::string text;
  int level = 2;
};

struct Paragraph {
  std::string text;
};

struct Bullets {
  Strings items;
};

/// Verbatim lines are made of pieces, are set in a fixed-width font, and are never wrapped.
struct Verbatim {
  std::vector<std::vector<Cell>> lines{};
  std::string language{};  ///< Markdown colours the lines by this language.

  [[nodiscard]] Strings plain_lines() const;
};

using Block = std::variant<Heading, Paragraph, Bullets, Table, Verbatim>;
using Document = std::vector<Block>;

/// Adds a heading and its list, or nothing where the list is empty.
void add_list(Document& document, const std::string& heading, const Strings& items);

/// Gives the text's width in the columns of a terminal, of which a Japanese letter takes two.
std::size_t display_width(const std::string& text);

/// No line is wider than this: prose is wrapped, and a wide table is continued below.
constexpr std::size_t text_width = 100;

std::string to_text(const Document& document, bool colour);
std::string to_markdown(const Document& document);
/// Writes a fragment to \input, which needs the packages booktabs and graphicx.
std::string to_latex(const Document& document);

}  // namespace twinkern
