#pragma once

#include <map>
#include <string>
#include <vector>

#include "runner/execute/case_run.hpp"

namespace twinkern {

struct MemoryBudget {
  double host_bytes = 0;
  std::map<std::string, double> device_bytes{};  ///< The key is `DeviceInfo::key`.
};

/// Divides the live case runs of a group into timing groups that each fit in memory. All stay
/// together where they fit, and otherwise twins stay together where they fit. A case run that does
/// not fit alone is skipped.
std::vector<CaseRuns> partition_by_memory(const CaseRuns& group, const MemoryBudget& memory_budget);

}  // namespace twinkern
