#pragma once

#include "runner/execute/run_environment.hpp"

namespace twinkern {

struct SearchResult {
  Tuning tuning;         ///< without its `options`
  std::size_t best = 0;  ///< among the candidates
};

/// Starts from the first candidate, and always tries the one nearest to the best so far. That gives
/// way only to one that is `faster` in paired rounds on the same buffers, and passes its check.
SearchResult search(const std::vector<CaseSpec>& candidates, double budget_s,
                    const Catalogue& catalogue, RunEnvironment& environment, Observer& observer);

}  // namespace twinkern
