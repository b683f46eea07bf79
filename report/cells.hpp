#pragma once

#include "report/document.hpp"
#include "report/index.hpp"

// How figures are written in every table.
namespace twinkern {

/// "CUDA" for cuda.
std::string api_title(const std::string& api);

/// The letter that follows a flagged time, and its meaning.
char flag_mark(Flag flag);
std::string flag_meaning(Flag flag);

/// The median with its flags, or the status. `marks` is the room kept for flags, to align units.
Cell time_cell(const CaseResult* result, std::size_t marks);
std::size_t most_flags(const Cases& cases);

/// Ratio, interval and verdict. The first two stay empty where there can be no verdict.
std::vector<Cell> comparison_cells(const Comparison* comparison);

/// "38+70+31": one count for each kernel.
Cell instructions_cell(const CaseResult* result);

Cell ceiling_cell(const CaseResult* result);

/// What the cases of one table share besides workload and variant: "f64, --timer events".
std::string conditions_of(const CaseResult& result);

/// The parameters that are not conditions: `size` and those that vary, then the fixed ones.
struct Labels {
  Strings varying;
  Strings fixed;  ///< with their values: "block 16x16"
};
Labels labels_of(const Cases& cases);

}  // namespace twinkern
