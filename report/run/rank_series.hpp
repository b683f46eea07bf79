#pragma once

#include "report/run/index.hpp"

namespace twinkern {

/// A series holds the timed cases that differ only in ranks and overlap, of which at least one is
/// distributed.
struct RankSeries {
  std::string title;
  bool is_weak = false;
  const CaseResult* alone = nullptr;  ///< This is the case on one rank, or null if it was not run.
  std::vector<std::pair<const CaseResult*, Breakdown>> distributed{};
};

std::vector<RankSeries> rank_series(const ResultIndex& index);

inline std::uint64_t ranks_in(const Breakdown& breakdown) {
  return breakdown.ranks_y * breakdown.ranks_z;
}

inline bool shares_devices(const Breakdown& breakdown) {
  return breakdown.devices < ranks_in(breakdown);
}

inline bool shares_devices(const CaseResult& result) {
  return result.breakdown && shares_devices(*result.breakdown);
}

constexpr const char* sharing_warning =
    "Where ranks share a device, this is no scaling measurement.";

}  // namespace twinkern
