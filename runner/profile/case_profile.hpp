#pragma once

#include "runner/execute/case_run.hpp"
#include "runner/execute/run.hpp"
#include "runner/execute/timing_group.hpp"
#include "runner/profile/line_tables.hpp"

namespace twinkern {

/// A ProfiledCase is a case that has run, with its code by source line.
struct ProfiledCase {
  CaseRun original;  ///< The case has been compiled again, and has its stored result.
  source::Sources sources;
  /// The PTX is empty where no compiler gives any. Its instructions have their executed counts only
  /// where the profile has no samples.
  LineTable ptx{};
  LineTable sass{};
  std::optional<Profile> profile{};
};

/// Sets the cases' problem in the worker and loads them, so that other versions of their code can
/// be verified. Throws what a WorkerClient throws.
void load_originals(WorkerClient& worker, const CaseRuns& originals);

/// Profiles cases of one group that have passed. Where the card's counters cannot be read, the
/// profile has executed instructions alone. Each profile's listing is stored in the result folder.
std::vector<ProfiledCase> profile_cases(const std::vector<CaseSpec>& specs, const Results& results,
                                        const JobResources& resources, const Activity& activity);

}  // namespace twinkern
