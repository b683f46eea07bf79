#pragma once

#include <cstdint>
#include <optional>

#include "core/device/device_info.hpp"

// How a grid is cut in y and z, one part a rank.

namespace twinkern {

enum class Overlap : std::uint8_t { gpu_only, hybrid_yz, hybrid_y };
inline Strings enum_names(Overlap /*tag*/) { return {"gpu-only", "hybrid-yz", "hybrid-y"}; }

/// [first, end)
struct Range {
  std::int64_t first = 0;
  std::int64_t end = 0;

  [[nodiscard]] std::int64_t size() const { return end - first; }
  [[nodiscard]] bool has(std::int64_t index) const { return index >= first && index < end; }
  bool operator==(const Range&) const = default;
};

/// Ranks along each axis. Those with one place in z are numbered in a row.
struct Cut {
  std::int64_t y = 1;
  std::int64_t z = 1;
  bool operator==(const Cut&) const = default;
};

/// The one with the least area between its parts, and of those the fewest ranks in y. Nothing,
/// where every cut would leave a rank without a row.
std::optional<Cut> best_cut(const Dim3& grid, std::int64_t ranks);

/// As near to square as the count allows.
Cut square_cut(std::int64_t ranks);

/// The first shares are one longer where `count` does not divide.
Range share_of(std::uint64_t count, std::int64_t shares, std::int64_t index);

}  // namespace twinkern
