#pragma once

#include "core/results/check_result.hpp"
#include "core/workload/workload.hpp"

// One case, built and run once in a process that a tool watches.
namespace twinkern {

/// The first argument of such a process. The second is its folder.
constexpr const char* sanitized_argument = "--internal-watched";

struct SanitizedRun {
  Status status = Status::ok;
  std::string reason{};
  std::string messages{};  ///< what it and the tool wrote to standard error
};

/// `tool` is the command ahead of this program's name. Without `devices`, the case runs on
/// Oclgrind's.
SanitizedRun run_sanitized(Strings tool, const CaseSpec& spec,
                           const std::vector<DeviceInfo>& devices);

/// The other end. Gives the exit status.
int serve_as_sanitized(const Path& folder, const Catalogue& catalogue);

}  // namespace twinkern
