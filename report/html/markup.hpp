#pragma once

#include "core/workload/case_spec.hpp"
#include "report/document/document.hpp"

namespace twinkern::html {

/// Makes text safe within an element or a quoted attribute, of HTML or SVG.
std::string escape(std::string_view text);

/// `inner` and `attributes` must be markup already, since neither is escaped.
std::string element(std::string_view name, std::string_view attributes, std::string_view inner);
/// Writes an element around text, which it escapes.
std::string text_in(std::string_view name, std::string_view attributes, std::string_view text);

/// Writes "µs" for the "us" of each time in the text.
std::string with_micro(std::string text);

/// Names a timer within a sentence, as in "the GPU clock timer".
std::string timer_words(Timer timer);

/// Writes a shell command, to which clipboard.js adds a button that copies it.
std::string command_html(const std::string& command);

/// Escapes the cell's text, and raises the flags that follow a time.
std::string cell_text(const Cell& cell);
std::string cell_html(const Cell& cell, Align align);
/// Writes a table that tables.js can sort. `rows` are markup, as is the row `above` the titles.
std::string table_html(const std::vector<Column>& columns, std::string_view rows,
                       std::string_view above = "");

/// Writes the document as markup, in which a heading of level 2 becomes one of `level`.
std::string to_html(const Document& document, int level = 3);

}  // namespace twinkern::html
