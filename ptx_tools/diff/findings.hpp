#pragma once

#include "ptx_tools/diff/routine_diff.hpp"

namespace twinkern::ptx {

/// A difference that is recognised, in words.
struct Finding {
  std::string kind;  ///< for scripts: "fma"
  std::string text;
  Both<std::vector<std::uint32_t>> lines;  ///< the instructions that show it, by index
};

/// `names` are what the text calls the two sides.
std::vector<Finding> find_differences(const Both<const Routine*>& routines,
                                      const std::vector<Row>& rows, const Both<std::string>& names);

std::vector<Finding> find_unrolling(const Both<const Routine*>& routines,
                                    const Both<std::string>& names);

}  // namespace twinkern::ptx
