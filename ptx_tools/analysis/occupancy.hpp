#pragma once

#include "ptx_tools/analysis/resources.hpp"

namespace twinkern::ptx {

struct Launch {
  std::uint64_t threads = 0;  ///< `threads` counts the threads of one block.
  std::uint64_t dynamic_shared_bytes = 0;
};

/// Occupancy is the most that one multiprocessor can hold at a time, with the largest share of its
/// memory set aside as shared memory.
struct Occupancy {
  std::uint64_t threads = 0;  ///< `threads` counts the threads of one block.
  std::uint64_t blocks = 0;   ///< `blocks` is 0 where the launch is impossible.
  double fraction = 0;        ///< `fraction` is the share of the multiprocessor's warps in use.
  /// The limit is "warps", "blocks", "registers", "shared memory" or "barriers".
  std::string limited_by{};
};

/// Returns 90 for "sm_90a" or "compute_90", and 0 for a name of any other form.
int architecture_number(std::string_view name);

/// Returns nothing for a function that is no kernel, for a launch of 0 threads, and for an
/// architecture whose limits are not known.
std::optional<Occupancy> occupancy_of(const Resources& resources, int architecture,
                                      const Launch& launch);

}  // namespace twinkern::ptx
