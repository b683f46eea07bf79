#pragma once

#include "runner/execute/run_environment.hpp"

namespace twinkern {

/// The cases of `model`'s group that an earlier command timed, ready to be verified beside the new
/// ones without being timed again. A device that this command leaves out is opened for them. A case
/// that cannot be had again, such as edited PTX, is left out.
std::vector<CaseRun> stored_case_runs(const std::vector<CaseResult>& stored, const CaseSpec& model,
                                      const Catalogue& catalogue, RunEnvironment& environment);

/// Gives the stored result the outcome of its new verification.
void take_verification(CaseResult& stored, const CaseResult& fresh);

}  // namespace twinkern
