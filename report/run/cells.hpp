#pragma once

#include "report/document/document.hpp"
#include "report/run/index.hpp"

// How figures are written in every table.
namespace twinkern {

/// The letter that follows a flagged time, and its meaning.
char flag_mark(Flag flag);
std::string flag_meaning(Flag flag);

/// The median with its flags, or the status. `marks` is the room kept for flags, to align units.
Cell time_cell(const CaseResult* result, std::size_t marks);
std::size_t most_flags(const Cases& cases);

/// Three decimals resolve the 0.5% that a verdict turns on.
std::string format_ratio(double ratio);
Tone verdict_tone(Verdict verdict);

/// Ratio, interval and verdict. The first two stay empty where there can be no verdict.
std::vector<Cell> comparison_cells(const Comparison* comparison);

/// "38+70+31": one count for each kernel.
Cell instructions_cell(const CaseResult* result);

/// Likewise. Occupancy is in percent, and a `*` follows the registers of a kernel that spills.
Cell sass_cell(const CaseResult& result);
Cell registers_cell(const CaseResult& result);
Cell occupancy_cell(const CaseResult& result);

/// "1,234,567"
std::string with_commas(std::uint64_t number);

/// "1 case", "1,200 cases"
std::string count_of(std::size_t number, const std::string& noun);

/// By the emulator or an interpreter, whose times say nothing about a device.
bool is_emulated(const CaseResult& result);

Cell error_cell(const CaseResult& result);
Cell ceiling_cell(const CaseResult* result);

/// What the cases of one table share besides workload and variant: "f64, --timer events".
std::string conditions_of(const CaseResult& result);

/// Its workload, variant and conditions, and then the labels.
std::string title_with(const CaseResult& result, Strings labels);

/// "fdtd matched, f64, size 18, block 16x16": all but the API.
std::string title_of(const CaseResult& result);

/// The parameter's value; for a recipe's that is left to the device, a word for that.
std::string label_of(const CaseResult& result, const std::string& name);

/// The parameters that are not conditions: `size` and those that vary, then the fixed ones.
struct Labels {
  Strings varying;
  Strings fixed;  ///< with their values: "block 16x16"
};
Labels labels_of(const Cases& cases);

}  // namespace twinkern
