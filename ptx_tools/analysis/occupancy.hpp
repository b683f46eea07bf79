#pragma once

#include "ptx_tools/analysis/resources.hpp"

namespace twinkern::ptx {

struct Launch {
  std::uint64_t threads = 0;  ///< of a block
  std::uint64_t dynamic_shared_bytes = 0;
};

/// The most that one multiprocessor can hold at a time, with the largest share of its memory set
/// aside as shared memory.
struct Occupancy {
  std::uint64_t threads = 0;  ///< of a block
  std::uint64_t blocks = 0;   ///< 0 where the launch is impossible
  double fraction = 0;        ///< of its warps
  std::string limited_by{};   ///< "warps", "blocks", "registers", "shared memory", "barriers"
};

/// 90 of "sm_90a" or "compute_90"; 0 of anything else.
int architecture_number(std::string_view name);

/// Nothing for a function that is no kernel, or an architecture whose limits are not known.
std::optional<Occupancy> occupancy_of(const Resources& resources, int architecture,
                                      const Launch& launch);

}  // namespace twinkern::ptx
