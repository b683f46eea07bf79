#pragma once

#include "ptx_tools/diff/routine_diff.hpp"

namespace twinkern::ptx {

/// A Finding describes a recognised difference in words.
struct Finding {
  std::string kind;  ///< The kind is a fixed word for scripts, such as "fma".
  std::string text;
  /// `lines` indexes the instructions that show the difference.
  Both<std::vector<std::uint32_t>> lines;
};

/// The findings' texts call the two sides by `names`.
std::vector<Finding> find_differences(const Both<const Routine*>& routines,
                                      const std::vector<Row>& rows, const Both<std::string>& names);

std::vector<Finding> find_unrolling(const Both<const Routine*>& routines,
                                    const Both<std::string>& names);

}  // namespace twinkern::ptx
