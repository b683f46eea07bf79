#pragma once

#include "runner/execute/run_environment.hpp"

namespace twinkern {

/// Returns the cases of `model`'s group that an earlier command timed or outvoted, so that they can
/// be verified with the new ones without being timed. A device that this command leaves out is
/// opened for them. A case that cannot be rebuilt, such as one of edited PTX, is left out.
std::vector<CaseRun> stored_case_runs(const std::vector<CaseResult>& stored, const CaseSpec& model,
                                      const Catalogue& catalogue, RunEnvironment& environment);

/// Copies the outcome of a new verification into the stored result. A wrong answer fails that
/// result and removes its time. A failed one that now passes has no time, and becomes skipped.
void take_verification(CaseResult& stored, const CaseResult& fresh);

}  // namespace twinkern
