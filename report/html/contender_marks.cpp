#include "report/html/contender_marks.hpp"

#include <algorithm>

#include "report/html/charts/canvas.hpp"
#include "report/run/index.hpp"

namespace twinkern::html {

ContenderMarks::ContenderMarks(const std::vector<StoredRun>& runs) {
  Cases all;
  for (const StoredRun& run : runs) {
    for (const CaseResult& result : run.results.cases) {
      if (!is_baseline(result.api)) all.push_back(&result);
    }
  }
  // A back end that bears a language's name has one colour on every page, even where it ran alone.
  if (std::ranges::count(all, 0U, &CaseResult::contender_place) > 0) {
    for (const std::string& name : enum_names(Language())) titles_.push_back(api_title(name));
  }
  std::ranges::stable_sort(all, {}, &CaseResult::contender_place);
  for (const CaseResult* result : all) add_unique(titles_, contender_title(*result));
}

Mark ContenderMarks::operator()(const std::string& title) const {
  const auto found = std::ranges::find(titles_, title);
  if (found == titles_.end()) return {title};
  return {title, static_cast<std::size_t>(found - titles_.begin())};
}

std::string tone_class(const Mark& mark) { return 'k' + std::to_string(colour_of(mark)); }

}  // namespace twinkern::html
