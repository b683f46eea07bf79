#pragma once

#include "report/document/document.hpp"

namespace twinkern::html {

/// As text, in an element or a quoted attribute, of HTML or SVG.
std::string escape(std::string_view text);

/// `inner` and `attributes` are markup already.
std::string element(std::string_view name, std::string_view attributes, std::string_view inner);
/// Around text, which it escapes.
std::string text_in(std::string_view name, std::string_view attributes, std::string_view text);

/// With "µs" for the "us" of each time.
std::string with_micro(std::string text);

/// The flags that follow a time are raised.
std::string cell_text(const Cell& cell);
std::string cell_html(const Cell& cell, Align align);
/// A table that the page's script can sort. `rows` are markup, as is a row `above` the titles.
std::string table_html(const std::vector<Column>& columns, std::string_view rows,
                       std::string_view above = "");

/// A heading of level 2 becomes one of `level`.
std::string to_html(const Document& document, int level = 3);

}  // namespace twinkern::html
