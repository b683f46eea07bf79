#pragma once

#include <optional>
#include <vector>

#include "core/results/results.hpp"
#include "core/workload/workload.hpp"
#include "runner/compile/compiled_case.hpp"
#include "runner/plan/device_choice.hpp"

namespace twinkern {

/// A case on its way from specification to result.
struct CaseRun {
  CaseSpec spec;
  Plan plan;
  DeviceInfo device;
  std::optional<DeviceInfo> compiling_device;  ///< where the code needs a second one
  Timer timer = Timer::wall;
  std::string iteration;
  std::optional<CompiledCase> compiled_case;
  CaseResult result;
  bool is_timed = true;  ///< false for one that is only there for others to be compared with

  /// Neither skipped nor failed so far.
  [[nodiscard]] bool live() const { return result.status == Status::ok; }
  void end(Status status, const std::string& reason);
};

using CaseRuns = std::vector<CaseRun*>;

/// Already skipped where the device is known to be unable to run it.
CaseRun plan_case_run(const CaseSpec& spec, const Catalogue& catalogue, const DeviceChoice& choice);

/// Fills in the metrics and flags of a trial that has its time.
void assess(CaseRun& case_run, const Ceilings& ceilings);

}  // namespace twinkern
