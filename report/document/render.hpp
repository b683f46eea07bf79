#pragma once

#include "report/document/document.hpp"
#include "report/report.hpp"

namespace twinkern {

/// Writes the formats that people read. JSON and CSV come from the data, and not from a document.
inline std::string render(const Document& document, const Style& style) {
  if (style.format == Format::markdown) return to_markdown(document);
  return style.format == Format::latex ? to_latex(document) : to_text(document, style.colour);
}

}  // namespace twinkern
