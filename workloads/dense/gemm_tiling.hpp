#pragma once

#include <optional>

#include "core/device/algebra.hpp"

// The tuned SGEMM cuts a product into tiles, which are chosen here.
namespace twinkern::gemm {

/// A side is limited so that it still fits the kernels' int after padding.
inline constexpr std::int64_t longest_side = std::int64_t{1} << 30U;

/// A Layout tells which way an operand is contiguous. A line is a row of A or a column of B.
enum class Layout : std::uint8_t { along_k, across, across_in_fours };

struct Tiling {
  Dim3 block{16, 16, 1};
  /// Each thread computes `rows` by `columns` elements of C.
  std::uint64_t rows = 4;
  std::uint64_t columns = 4;
  std::uint64_t slices = 1;  ///< So many groups of a block's threads share out the steps along k.
  std::uint64_t depth = 8;   ///< A slab has this many steps along k for each group.
  std::uint64_t stages = 3;  ///< Shared memory holds this many slabs.

  [[nodiscard]] std::uint64_t tile_m() const { return block[0] * rows; }
  [[nodiscard]] std::uint64_t tile_n() const { return block[1] / slices * columns; }
  /// Gives the floats by which a slab's rows are padded, which is 0 if they would not fit
  /// otherwise.
  [[nodiscard]] std::uint64_t padding() const;
  /// Gives the reason why no device can run the tiling, if there is one.
  [[nodiscard]] std::optional<std::string> fault() const;
};

/// The first `whole` tiles take one block each. The `rest` are cut along k into `pieces` blocks.
struct Division {
  std::uint64_t whole = 0;
  std::uint64_t rest = 0;
  std::uint64_t pieces = 1;
};

/// Cuts the tiles of the last round where that keeps more of the `units` multiprocessors busy.
Division divide(const Gemm& product, const Tiling& tiling, std::uint64_t units);

/// A user may fix some of a tiling's sides.
struct FixedSides {
  std::optional<std::uint64_t> rows{};
  std::optional<std::uint64_t> columns{};
  std::optional<std::uint64_t> slices{};
};

/// Picks the rows, columns and slices with the least estimated time. `start` gives the rest.
Tiling usual_tiling(const Gemm& product, std::uint64_t units, const Tiling& start = {},
                    const FixedSides& fixed = {});

}  // namespace twinkern::gemm
