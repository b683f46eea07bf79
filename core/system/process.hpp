#pragma once

#include <functional>
#include <optional>
#include <string>

#include "core/system/files.hpp"
#include "core/util/text.hpp"

namespace twinkern {

struct ProcessResult {
  int status = 0;  ///< Where a signal ended the process, the status is 128 plus the signal.
  std::string out;
  std::string err;
  int signal = 0;  ///< The signal is 0 unless one ended the process.
};

/// The policy holds for every program that this process starts.
struct ProcessPolicy {
  double limit_s = 3600;
  /// `waiting` is called a few times a second while a program runs. If it throws, the program is
  /// killed.
  std::function<void()> waiting = [] {};
};
ProcessPolicy& process_policy();

struct ProcessOptions {
  std::optional<double> limit_s{};  ///< A limit replaces the policy's.
  Strings variables{};              ///< Each NAME=VALUE overrides that variable of this process.
};

/// Runs a program to its end, with no shell between. It starts in `start`, where that is given.
/// The program and all that it starts end with this call, or with this process. Throws
/// ProcessTimeout, and MachineFault where the machine lacks the means to start it.
ProcessResult run_process(const Strings& command, const Path& start = {},
                          const ProcessOptions& options = {});

/// Tells whether the signal is one that a process raises by its own fault. Any other comes from
/// outside.
bool is_crash_signal(int signal);

/// A name with a slash is taken as a path; any other is looked up on PATH.
std::optional<Path> find_program(const std::string& name);

}  // namespace twinkern
