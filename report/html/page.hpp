#pragma once

#include "report/document/document.hpp"
#include "report/stored_code.hpp"

namespace twinkern::html {

struct PageOptions {
  ListingReader reader;
  /// This lifts the limits on diffs and graphs that keep a large page quick.
  bool all_code = false;
};

struct Page {
  std::string text;
  Strings warnings;  ///< These say what the page lacks, as the page itself does too.
};

/// Writes one HTML file that needs no other. There must be at least one run.
Page write_page(const std::vector<StoredRun>& stored, const PageOptions& options);

/// Writes a page of the same look that holds only the document.
std::string write_document_page(const std::string& title, const std::string& subtitle,
                                const Document& document);

}  // namespace twinkern::html
