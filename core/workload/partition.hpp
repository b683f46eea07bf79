#pragma once

#include <cstdint>
#include <optional>

#include "core/device/device_info.hpp"

// A distributed grid is cut in y and z, into one part for each rank.

namespace twinkern {

enum class Overlap : std::uint8_t { gpu_only, hybrid_yz, hybrid_y };
inline Strings enum_names(Overlap /*tag*/) { return {"gpu-only", "hybrid-yz", "hybrid-y"}; }

/// A range includes `first` and excludes `end`.
struct Range {
  std::int64_t first = 0;
  std::int64_t end = 0;

  [[nodiscard]] std::int64_t size() const { return end - first; }
  [[nodiscard]] bool has(std::int64_t index) const { return index >= first && index < end; }
  bool operator==(const Range&) const = default;
};

/// A Cut counts the ranks along each axis. Ranks with the same place in z have consecutive numbers.
struct Cut {
  std::int64_t y = 1;
  std::int64_t z = 1;
  bool operator==(const Cut&) const = default;
};

/// Gives the cut with the least area between its parts, and of those the one with the fewest ranks
/// in y. Gives nothing where every cut would leave a rank without a row.
std::optional<Cut> best_cut(const Dim3& grid, std::int64_t ranks);

/// Gives the cut that is as near to square as the count allows.
Cut square_cut(std::int64_t ranks);

/// The first shares are one longer where `shares` does not divide `count`.
Range share_of(std::uint64_t count, std::int64_t shares, std::int64_t index);

}  // namespace twinkern
