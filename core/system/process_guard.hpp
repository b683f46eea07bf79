#pragma once

#include <sys/types.h>

#include <cstdint>

#include "core/system/files.hpp"

namespace twinkern {

/// A shell that waits for this process to end, however it ends. It then removes this process's
/// temporary folders, and kills every process of its group. The kernel's parent-death signal would
/// reach no grandchild, such as nvcc's cicc.
class ProcessGuard {
 public:
  enum class Group : std::uint8_t {
    fresh,  ///< a new one, which children are to join, and which is killed with the guard
    own     ///< that of this process
  };

  /// Throws MachineFault.
  explicit ProcessGuard(Group group);
  ~ProcessGuard();
  ProcessGuard(const ProcessGuard&) = delete;
  ProcessGuard& operator=(const ProcessGuard&) = delete;

  /// Also the id of a fresh group.
  [[nodiscard]] pid_t pid() const { return pid_; }

 private:
  Group group_;
  pid_t pid_ = 0;
  Descriptor pipe_;  ///< the end whose closing the shell waits for
};

}  // namespace twinkern
