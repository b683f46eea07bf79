#pragma once

#include "report/stored_code.hpp"

namespace twinkern::html {

struct PageOptions {
  ListingReader reader;
  bool all_code = false;  ///< without the limits on diffs and graphs that keep a large page quick
};

struct Page {
  std::string text;
  Strings warnings;  ///< what it lacks, which it also says itself
};

/// One HTML file that needs no other. There must be a run.
Page write_page(const std::vector<StoredRun>& stored, const PageOptions& options);

}  // namespace twinkern::html
