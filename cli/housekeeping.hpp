#pragma once

#include <cstdint>

#include "cli/command.hpp"

namespace twinkern {

/// Sets the time limit of child processes from --timeout or TWINKERN_TOOL_TIMEOUT, for this process
/// and its workers. Throws InputError.
void limit_child_processes(const Settings& settings);

/// A CacheUpkeep lives as long as a command runs. Its destructor removes the temporary folders of
/// killed processes, and trims the cache to TWINKERN_CACHE_LIMIT.
class CacheUpkeep {
 public:
  /// Throws InputError for a limit that is no size.
  CacheUpkeep();
  ~CacheUpkeep();
  CacheUpkeep(const CacheUpkeep&) = delete;
  CacheUpkeep& operator=(const CacheUpkeep&) = delete;

 private:
  std::uint64_t limit_bytes_;
};

}  // namespace twinkern
