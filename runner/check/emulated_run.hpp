#pragma once

#include "runner/check/sanitized_run.hpp"

namespace twinkern {

/// Runs a CUDA case on the emulator, and gives its faults and its traffic.
SanitizedRun run_on_emulator(const CaseSpec& spec, const Program& program);

}  // namespace twinkern
