#pragma once

#include "report/document/document.hpp"
#include "report/run/index.hpp"

// Every table writes its figures through these functions, so that all formats agree.
namespace twinkern {

/// Gives the letter that follows a time with this flag.
char flag_mark(Flag flag);
std::string flag_meaning(Flag flag);

/// Gives the median with its flags, or the status. `marks` keeps room for flags, to align units.
Cell time_cell(const CaseResult* result, std::size_t marks);
std::size_t most_flags(const Cases& cases);
Strings timers_of(const Cases& cases);
/// Gives a reader's words for a timer's name, as in "GPU clock" for "stamps".
std::string timer_title(const std::string& timer);
/// Gives a reason without the command that it ends with, and that command or "". A command is set
/// apart, since a wrapped one could not be pasted.
std::pair<std::string, std::string> split_off_command(const std::string& reason);

/// A ratio has three decimals, to resolve the 0.5% that a verdict turns on.
std::string format_ratio(double ratio);
/// Gives "+2.5%" for a ratio of 1.025.
std::string change_in_percent(double ratio);
Tone verdict_tone(Verdict verdict);

/// Gives the ratio, interval and verdict. The first two stay empty where there is no verdict.
std::vector<Cell> comparison_cells(const Comparison* comparison);

/// Gives the PTX instructions of all the case's kernels. Brackets mark PTX that did not run.
Cell instructions_cell(const CaseResult* result);
Cell sass_cell(const CaseResult& result);
/// Gives the range over the case's kernels. A `*` follows where one of them spills.
Cell registers_cell(const CaseResult& result);
Cell occupancy_cell(const CaseResult& result);

std::string with_commas(std::uint64_t number);

/// Gives a number with its noun, as in "1 case" and "1,200 cases".
std::string count_of(std::size_t number, const std::string& noun);

/// Gives the first 40 lines, and then a count of the others, which says that `listed_in` has them.
Strings first_lines(Strings lines, const std::string& listed_in = "results.json");

/// Tells whether the emulator or an interpreter ran the case, so that its time says nothing.
bool is_emulated(const CaseResult& result);

Cell device_cell(const CaseResult& result);
Cell error_cell(const CaseResult& result);
Cell ceiling_cell(const CaseResult* result);

/// Names the contender whose kernels the case ran, which for a crossed case is not its own.
std::string code_title(const CaseResult& result);
/// Gives "in CUDA" for a back end's own contender, and "of tiled" for a listed one.
std::string contender_phrase(const CaseResult& result);

/// Gives what one table's cases share besides workload and variant, as in "f64, --timer events".
std::string conditions_of(const CaseResult& result);

/// Joins the case's workload, variant and conditions, and then the labels.
std::string title_with(const CaseResult& result, Strings labels);

/// Names a case by all but its contender, as in "fdtd matched, f64, size 18, block 16x16".
std::string title_of(const CaseResult& result);

/// Gives the parameter's value, or a word such as "default" for a compile setting that is not set.
std::string label_of(const CaseResult& result, const std::string& name);

/// Labels are the parameters of a table's cases that are not conditions.
struct Labels {
  Strings varying;  ///< These are names, and begin with `size` even where that does not vary.
  Strings fixed;    ///< These come with their values, as in "block 16x16".
};
Labels labels_of(const Cases& cases);

}  // namespace twinkern
