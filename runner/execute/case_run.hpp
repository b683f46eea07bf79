#pragma once

#include <optional>
#include <vector>

#include "core/results/results.hpp"
#include "core/workload/workload.hpp"
#include "runner/compile/compiled_case.hpp"
#include "runner/plan/device_choice.hpp"

namespace twinkern {

/// A CaseRun holds the state of one case from its specification to its result.
struct CaseRun {
  CaseSpec spec;
  Plan plan;
  DeviceInfo device;
  /// A second device is set where the case's own cannot compile or assemble its code.
  std::optional<DeviceInfo> compiling_device;
  Timer timer = Timer::wall;
  std::string iteration;
  std::optional<CompiledCase> compiled_case;
  /// The times are by the kernels' names in the program.
  std::map<std::string, KernelTime> kernel_times;
  CaseResult result;
  /// A case is not timed where it is only there for others to be compared with.
  bool is_timed = true;
  /// The case has had this result once on shared memory, where it is now tried a second time.
  std::optional<CaseResult> first_fault_on_shared_memory;
  /// The case keeps failing like this on shared memory, so its group is timed again without
  /// sharing.
  std::optional<std::string> fault_on_shared_memory;

  /// A case run is live until it is skipped or fails.
  [[nodiscard]] bool live() const { return result.status == Status::ok; }
  void end(Status status, const std::string& reason);
};

using CaseRuns = std::vector<CaseRun*>;

/// The returned case run is already skipped where the device is known to be unable to run it.
CaseRun plan_case_run(const CaseSpec& spec, const Catalogue& catalogue, const DeviceChoice& choice);

/// Only times by one timer can be compared. So where one case's sequence is too long for stamps,
/// the others of its group do without them too.
void share_timer(const CaseRuns& group);

/// Fills in the metrics and flags of a case run. One that has no time is left as it is.
void assess(CaseRun& case_run, const Ceilings& ceilings);

}  // namespace twinkern
