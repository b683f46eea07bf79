#pragma once

#include "workloads/reals.hpp"

// Fusion runs several time steps of a stencil in one pass over memory. A block steps a tile of
// cells on the chip. Each step invalidates one more ring of the tile, so tiles overlap, and only
// their middles are kept.
namespace twinkern {

/// Verification takes a multiple of this many steps.
inline constexpr std::int64_t most_fused = 4;

inline Parameter fuse_parameter() {
  return {.name = "fuse",
          .summary = "time steps in one pass (default: the most that suit the block)",
          .max = most_fused,
          .gpu_defaults = {},
          .cpu_defaults = {},
          .variant = "tuned",
          .is_power_of_two = true,
          .has_derived_default = true,
          .fuses = true};
}

inline std::int64_t fused_steps(const Setup& setup) {
  return is_tuned(setup) && setup.numbers.contains("fuse") ? setup.numbers.at("fuse") : 1;
}

struct Tile {
  std::int64_t x = 0;
  std::int64_t y = 0;
  std::int64_t steps = 1;
  double shared_bytes = 0;

  [[nodiscard]] std::int64_t kept_x() const { return x - 2 * steps; }
  [[nodiscard]] std::int64_t kept_y() const { return y - 2 * steps; }
  /// At least half of the tile must be kept, and it must fit any OpenCL device's local memory.
  [[nodiscard]] bool is_worthwhile() const {
    return std::min(kept_x(), kept_y()) > 0 && 2 * kept_x() * kept_y() >= x * y &&
           shared_bytes <= 32 * 1024;
  }

  /// Throws Unsupported if the tile is too small for its steps or too large for shared memory.
  void require_usable() const {
    const auto refusal = [&](const std::string& fault) {
      return Unsupported(
          fmt::format("with fuse={}, the block's tile of {}x{} cells {}", steps, x, y, fault));
    };
    if (std::min(kept_x(), kept_y()) < 2)
      throw refusal(fmt::format("is too small: each side takes {} or more", 2 * steps + 2));
    if (shared_bytes > 48 * 1024)
      throw refusal("needs " + format_bytes(shared_bytes) + " of shared memory, of 48 KiB");
  }
};

/// Returns the largest number of steps for which `tile_for(steps)` is worthwhile, or else 1.
template <class TileFor>
std::int64_t usual_fuse(const TileFor& tile_for) {
  std::int64_t steps = most_fused;
  while (steps > 1 && !tile_for(steps).is_worthwhile()) steps /= 2;
  return steps;
}

}  // namespace twinkern
