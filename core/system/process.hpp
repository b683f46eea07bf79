#pragma once

#include <functional>
#include <optional>
#include <string>

#include "core/system/files.hpp"
#include "core/util/text.hpp"

namespace twinkern {

struct ProcessResult {
  int status = 0;  ///< 128 plus the signal, where one ended it
  std::string out;
  std::string err;
  int signal = 0;  ///< that ended it, if one did
};

/// What holds for every program that this process starts.
struct ProcessPolicy {
  double limit_s = 3600;
  /// Called a few times a second while a program runs. What it throws ends the program.
  std::function<void()> waiting = [] {};
};
ProcessPolicy& process_policy();

struct ProcessOptions {
  std::optional<double> limit_s{};  ///< in place of the policy's
  Strings variables{};              ///< NAME=VALUE, in place of those of this process
};

/// Runs a program to its end, with no shell between. It starts in `start`, where that is given.
/// The program and all that it starts end with this call, or with this process. Throws
/// ProcessTimeout, and MachineFault where the machine lacks the means to start it.
ProcessResult run_process(const Strings& command, const Path& start = {},
                          const ProcessOptions& options = {});

/// Whether the signal is one that a process raises by its own fault. Any other comes from outside.
bool is_crash_signal(int signal);

/// A name with a slash is taken as a path; any other is looked up on PATH.
std::optional<Path> find_program(const std::string& name);

}  // namespace twinkern
