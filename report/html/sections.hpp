#pragma once

#include <deque>

#include "core/results/stored_run.hpp"
#include "report/html/charts/chart.hpp"
#include "report/html/families.hpp"

// The parts of the page. Each gives markup, and none where it has nothing to say.
namespace twinkern::html {

/// One result file, laid out.
struct Run {
  Run(const StoredRun& stored_run, std::string run_name)
      : stored(stored_run),
        name(std::move(run_name)),
        index(stored_run.results),
        families(families_of(index)) {}

  const StoredRun& stored;
  std::string name;  ///< its devices, and whatever more tells it from the other runs
  ResultIndex index;
  std::vector<Family> families;
};
using Runs = std::deque<Run>;

std::string verdicts_html(const Run& run);
/// The failed and the skipped cases, with their reasons.
std::string problems_html(const Run& run);
/// What several runs have in common, side by side.
std::string across_html(const Runs& runs);
std::string family_table(const Family& family);
std::string roofline_html(const Run& run);
std::string explanations_html(const Run& run);
std::string published_html(const Run& run);
std::string machine_html(const Run& run);

/// A family as one run has it.
struct Showing {
  const Run* run;
  const Family* family;
};
/// The charts of time and ratio. `layout` gives the title, the axis and the labels.
std::string family_charts(const Family& layout, const std::vector<Showing>& showings);

/// "CUDA faster", "same", "failed" and so on, with the class that colours it.
struct Outcome {
  std::string words;
  std::string style;
};
Outcome outcome_of(const Pair& pair, const Family& family);
std::string badge(const Outcome& outcome);

/// The attributes of an element that opens the row's code.
std::string opens_code(const Pair& pair);

}  // namespace twinkern::html
