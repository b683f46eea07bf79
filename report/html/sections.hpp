#pragma once

#include <deque>

#include "core/results/stored_run.hpp"
#include "report/html/charts/chart.hpp"
#include "report/html/families.hpp"
#include "report/stored_code.hpp"

// These functions write the parts of the page. Each gives "" where it has nothing to say.
namespace twinkern::html {

/// A run is one result file with its rows laid out. The stored run must outlive it.
struct Run {
  Run(const StoredRun& stored_run, std::string run_name, ContenderMarks page_marks)
      : stored(stored_run),
        name(std::move(run_name)),
        marks(std::move(page_marks)),
        index(stored_run.results),
        families(families_of(index, marks)),
        lacks_code(is_stored_without_code(stored_run)),
        lacks_sass(!has_subfolder(stored_run, "sass")) {}

  [[nodiscard]] bool has_sass(const CaseResult& result) const {
    return !lacks_sass && !result.kernels.empty() && result.kernels[0].sass;
  }

  const StoredRun& stored;
  std::string name;  ///< This names its devices, and its number where another run has them too.
  ContenderMarks marks;
  ResultIndex index;
  std::vector<Family> families;
  bool lacks_code;
  bool lacks_sass;
};
using Runs = std::deque<Run>;

std::string verdicts_html(const Run& run);
/// Lists the failed and the skipped cases, with their reasons.
std::string problems_html(const Run& run);
/// Gives the times of the cases that several runs share, and their quotients.
std::string quotients_html(const Runs& runs);
/// Sets the tables that several runs have in common side by side.
std::string across_html(const Runs& runs);
std::string family_table(const Family& family, const Run& run);
std::string roofline_html(const Run& run);
std::string conclusion_html(const Explanation& explanation);
std::string explanations_html(const Run& run);
std::string profiles_html(const Run& run);
std::string published_html(const Run& run);
std::string machine_html(const Run& run);

struct RunFamily {
  const Run* run;
  const Family* family;
};
/// Draws the charts of time and ratio. `layout` gives their title, axis and labels.
std::string family_charts(const Family& layout, const std::vector<RunFamily>& run_families);

/// Gives a line for each contender of a main table, or else one, that says where it is faster.
std::string verdict_lines(const Family& family, const Run& run);

/// Gives a line for each flag that a time of these cases has.
std::string flag_legend(const Cases& cases);

std::string badge(const Outcome& outcome);

/// Gives the attribute that makes an element open the row's code when it is clicked.
std::string opens_code(const Pair& pair);

}  // namespace twinkern::html
