#pragma once

#include <map>
#include <string>
#include <vector>

#include "runner/execute/case_run.hpp"

namespace twinkern {

/// The memory that cases may take.
struct MemoryBudget {
  double host_bytes = 0;
  std::map<std::string, double> device_bytes{};  ///< These are held by `DeviceInfo::key`.
};

/// Splits the live trials of a group into sittings that fit in memory together: all in one where
/// they fit, else twins together, else alone. A trial that does not fit alone is skipped.
std::vector<CaseRuns> partition_by_memory(const CaseRuns& group, const MemoryBudget& memory_budget);

}  // namespace twinkern
