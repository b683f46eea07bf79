#pragma once

#include "core/results/stored_run.hpp"
#include "report/html/charts/chart.hpp"

namespace twinkern::html {

/// Numbers the contenders of all a page's runs, so that each keeps its colour in every section.
class ContenderMarks {
 public:
  explicit ContenderMarks(const std::vector<StoredRun>& runs);

  /// A title that is no contender's, such as a baseline's, gets a mark without a number.
  [[nodiscard]] Mark operator()(const std::string& title) const;
  [[nodiscard]] Mark operator()(const CaseResult& result) const {
    return (*this)(contender_title(result));
  }

 private:
  Strings titles_;
};

/// Gives the class of page.css that sets `--tone` to the contender's colour.
std::string tone_class(const Mark& mark);

}  // namespace twinkern::html
