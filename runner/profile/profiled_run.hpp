#pragma once

#include "runner/execute/case_run.hpp"
#include "runner/profile/nsight_report.hpp"

// Nsight Compute profiles only a process that it has started, and only CUDA. So a child process
// loads the cubins of both APIs under CUDA.
namespace twinkern {

/// The child process has this as its first argument, and the file of its order as its second.
constexpr const char* profiled_argument = "--internal-profiled";

/// Throws Unsupported, with the remedy, where Nsight Compute is missing.
Path find_nsight_compute();

/// Profiles the largest launch of each kernel of each case. The cases are of one group, and have
/// been built for CUDA with a cubin. Throws Unsupported with the reason where there is no profile.
std::vector<SampledKernel> run_profiled(const std::vector<const CaseRun*>& case_runs);

/// Carries out the order of `run_profiled` in the child process. Returns the exit status.
int serve_as_profiled(const Path& order, const Catalogue& catalogue);

}  // namespace twinkern
