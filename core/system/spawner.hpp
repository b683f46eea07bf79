#pragma once

#include <spawn.h>

#include "core/system/files.hpp"
#include "core/util/text.hpp"

namespace twinkern {

/// A Spawner sets up a child's descriptors, folder and process group in the order of the calls.
class Spawner {
 public:
  Spawner();
  ~Spawner();
  Spawner(const Spawner&) = delete;
  Spawner& operator=(const Spawner&) = delete;

  void read_from(int descriptor, const Path& file);
  void write_to(int descriptor, const Path& file);
  void duplicate(int from, int to);
  void start_in(const Path& folder);
  /// The group 0 is a new one, which the child leads.
  void join_group(pid_t group);

  /// A program without a slash is looked up on PATH. Gives 0, or the number of the error.
  [[nodiscard]] int start(pid_t& child, const std::string& program, const Strings& command,
                          char* const* variables) const;

 private:
  posix_spawn_file_actions_t actions_{};
  posix_spawnattr_t attributes_{};
};

/// Gives the null-terminated array that exec takes. The pointers point into `command`.
std::vector<char*> argument_pointers(const Strings& command);

}  // namespace twinkern
