#pragma once

#include <csignal>

#include "core/util/text.hpp"
#include "record/format/records.hpp"

namespace twinkern {

/// A ForegroundProgram runs as if the shell had started it: with this process's streams, terminal
/// and process group, and with no time limit. While the object lives, Ctrl-C and SIGTERM reach
/// only the program, so that this process can finish its files.
class ForegroundProgram {
 public:
  ForegroundProgram();
  ~ForegroundProgram();
  ForegroundProgram(const ForegroundProgram&) = delete;
  ForegroundProgram& operator=(const ForegroundProgram&) = delete;

  /// `variables` are the whole environment. Throws InputError where the program cannot start.
  record::End run(const Strings& command, const Strings& variables);

 private:
  [[nodiscard]] pid_t start(const Strings& command, const Strings& variables) const;

  sigset_t held_{};
  sigset_t earlier_mask_{};
};

/// Ends this process by the program's signal, if there was one, and else gives its status.
int end_as(const record::End& end);

}  // namespace twinkern
