#pragma once

#include "core/workload/case_spec.hpp"
#include "core/workload/partition.hpp"

namespace twinkern::stencil {

/// Rows.
struct Box {
  Range y;
  Range z;

  [[nodiscard]] std::int64_t size() const { return y.size() * z.size(); }
  [[nodiscard]] bool has(std::int64_t at_y, std::int64_t at_z) const {
    return y.has(at_y) && z.has(at_z);
  }
  /// The place of one of its rows among them.
  [[nodiscard]] std::int64_t index(std::int64_t at_y, std::int64_t at_z) const {
    return (at_z - z.first) * y.size() + (at_y - y.first);
  }
  /// The y and z of the row in that place.
  [[nodiscard]] std::pair<std::int64_t, std::int64_t> row(std::int64_t index) const {
    return {y.first + index % y.size(), z.first + index / y.size()};
  }
};

/// A case's grid, and how it is split.
struct Shape {
  /// Throws InputError where the grid cannot take the ranks.
  explicit Shape(const Setup& setup);

  [[nodiscard]] std::int64_t nx() const { return static_cast<std::int64_t>(grid[0]); }
  [[nodiscard]] int ranks() const { return static_cast<int>(cut.y * cut.z); }
  [[nodiscard]] Box owned_by(int rank) const;
  /// With the rows within `reach`, as far as the walls.
  [[nodiscard]] Box widened(const Box& box, std::int64_t reach) const;

  Dim3 grid{};
  Cut cut;
  Overlap overlap;
};

/// One rank's rows, by their places in the whole grid.
struct Part : Shape {
  explicit Part(const Setup& setup);

  Ranks* others;  ///< null where the grid is not split
  int rank;
  Box owned;
  Box held;     ///< with a layer of its neighbours' rows
  int threads;  ///< its share of the host's
};

}  // namespace twinkern::stencil
