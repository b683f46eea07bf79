#pragma once

#include "runner/execute/run_environment.hpp"

namespace twinkern {

struct SearchResult {
  Tuning tuning;         ///< The search leaves `options` empty.
  std::size_t best = 0;  ///< The value is an index into the candidates.
};

/// The search starts from the first candidate, and always tries the candidate nearest to the best
/// so far. The best is replaced only by a candidate that is `faster` in paired rounds on the same
/// buffers and passes verification.
SearchResult search(const std::vector<CaseSpec>& candidates, double budget_s,
                    const Catalogue& catalogue, RunEnvironment& environment, Observer& observer);

}  // namespace twinkern
