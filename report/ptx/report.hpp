#pragma once

#include <deque>

#include "ptx_tools/diff/diff.hpp"
#include "report/report.hpp"

// What `ptx count` and `ptx diff` print. docs/ptx.md describes the JSON and CSV.
namespace twinkern {

std::string report_counts(const std::vector<ptx::Listing>& listings,
                          const ptx::Selection& selection, const Style& style);

struct DiffLayout {
  bool unified = false;
  bool summary_only = false;
  std::size_t context = 3;  ///< unchanged lines around each change
  std::size_t width = 160;  ///< of a side-by-side diff; longer lines are folded
};

std::string report_diffs(const std::deque<ptx::ModuleDiff>& diffs, const DiffLayout& layout,
                         const Style& style);

}  // namespace twinkern
