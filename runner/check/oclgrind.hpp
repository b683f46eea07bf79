#pragma once

#include "runner/check/sanitized_run.hpp"

namespace twinkern {

/// Gives only the faults that Oclgrind finds in the unoptimised kernel. Throws Unsupported where
/// Oclgrind is missing.
SanitizedRun run_under_oclgrind(const CaseSpec& spec, const Program& program);

}  // namespace twinkern
