#pragma once

#include <deque>

#include "ptx_tools/diff/diff.hpp"
#include "report/report.hpp"

// These write what `ptx count` and `ptx diff` print. docs/reference/ptx.md describes the JSON and
// CSV.
namespace twinkern {

std::string report_counts(const std::vector<ptx::Listing>& listings,
                          const ptx::Selection& selection, const Style& style);

struct DiffLayout {
  bool unified = false;
  bool summary_only = false;
  std::size_t context = 3;  ///< This many unchanged lines stand around each change.
  std::size_t width = 160;  ///< A side-by-side diff folds its lines to fit this width.
};

std::string report_diffs(const std::deque<ptx::ModuleDiff>& diffs, const DiffLayout& layout,
                         const Style& style);

}  // namespace twinkern
