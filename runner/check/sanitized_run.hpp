#pragma once

#include "core/results/check_result.hpp"
#include "core/workload/workload.hpp"

// `check` builds a case and runs it once, in a child process, under Oclgrind, under
// compute-sanitizer or on the emulator.
namespace twinkern {

/// The child process has this as its first argument, and the folder with its order as its second.
constexpr const char* sanitized_argument = "--internal-sanitized";

enum class Ending : std::uint8_t { orderly, timeout, crash };

struct SanitizedRun {
  Status status = Status::ok;
  std::string reason{};
  std::string messages{};  ///< The child and the tool wrote this to standard error.
  Ending ending = Ending::orderly;
  /// The child itself fills these lists on the emulator. A tool's faults are read from its log.
  std::vector<Fault> faults{};
  std::vector<Traffic> traffic{};
  /// This says why Oclgrind could not search the program's local memory for uninitialised values.
  std::string unsearched_reason{};
};

/// Runs the case in a child process, with the command `tool` ahead of this program's name. Where
/// `devices` is empty, the case runs on Oclgrind's device. The emulator needs no tool, since it
/// is opened with a monitor.
SanitizedRun run_sanitized(Strings tool, const CaseSpec& spec,
                           const std::vector<DeviceInfo>& devices);

/// Carries out the order of `run_sanitized` in the child process. Returns the exit status.
int serve_as_sanitized(const Path& folder, const Catalogue& catalogue);

}  // namespace twinkern
