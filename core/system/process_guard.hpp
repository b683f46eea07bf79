#pragma once

#include <sys/types.h>

#include <cstdint>

#include "core/system/files.hpp"

namespace twinkern {

/// The guard is a shell that waits for this process to end, however it ends. It then removes this
/// process's temporary folders, and kills every process of its group. Linux's parent-death signal
/// would reach no grandchild, such as nvcc's cicc.
class ProcessGuard {
 public:
  enum class Group : std::uint8_t {
    /// The guard leads a new group, which children are to join, and which is killed with the guard.
    fresh,
    own  ///< The guard stays in the group of this process.
  };

  /// Throws MachineFault where the shell cannot be started.
  explicit ProcessGuard(Group group);
  ~ProcessGuard();
  ProcessGuard(const ProcessGuard&) = delete;
  ProcessGuard& operator=(const ProcessGuard&) = delete;

  /// The guard's pid is also the id of a fresh group.
  [[nodiscard]] pid_t pid() const { return pid_; }

 private:
  Group group_;
  pid_t pid_ = 0;
  Descriptor pipe_;  ///< The shell waits for this end of the pipe to close.
};

}  // namespace twinkern
