#include "core/workload/partition.hpp"

#include <algorithm>

namespace twinkern {

std::optional<Cut> best_cut(const Dim3& grid, std::int64_t ranks) {
  const auto ny = static_cast<std::int64_t>(grid[1]);
  const auto nz = static_cast<std::int64_t>(grid[2]);
  const auto area = [&](const Cut& cut) { return (cut.y - 1) * nz + (cut.z - 1) * ny; };
  std::optional<Cut> best;
  for (std::int64_t y = 1; y <= std::min(ranks, ny); ++y) {
    const Cut cut{y, ranks / y};
    if (ranks % y == 0 && cut.z <= nz && (!best || area(cut) < area(*best))) best = cut;
  }
  return best;
}

Cut square_cut(std::int64_t ranks) {
  const auto side = static_cast<std::uint64_t>(ranks);
  return best_cut({1, side, side}, ranks).value_or(Cut());
}

Range share_of(std::uint64_t count, std::int64_t shares, std::int64_t index) {
  const auto whole = static_cast<std::int64_t>(count);
  const auto start = [&](std::int64_t share) {
    return share * (whole / shares) + std::min(share, whole % shares);
  };
  return {start(index), start(index + 1)};
}

}  // namespace twinkern
