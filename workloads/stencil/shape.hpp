#pragma once

#include "core/workload/case_spec.hpp"
#include "core/workload/partition.hpp"

namespace twinkern::stencil {

/// A Box is a set of whole rows, given by ranges in y and z.
struct Box {
  Range y;
  Range z;

  [[nodiscard]] std::int64_t size() const { return y.size() * z.size(); }
  [[nodiscard]] bool has(std::int64_t at_y, std::int64_t at_z) const {
    return y.has(at_y) && z.has(at_z);
  }
  /// Returns a row's index within the box, where y varies fastest.
  [[nodiscard]] std::int64_t index(std::int64_t at_y, std::int64_t at_z) const {
    return (at_z - z.first) * y.size() + (at_y - y.first);
  }
  /// Returns the y and z of the row with this index in the box.
  [[nodiscard]] std::pair<std::int64_t, std::int64_t> row(std::int64_t index) const {
    return {y.first + index % y.size(), z.first + index / y.size()};
  }
};

/// A Shape is a case's grid and its distribution over ranks.
struct Shape {
  /// Throws InputError if the grid cannot be distributed over the ranks.
  explicit Shape(const Setup& setup);

  [[nodiscard]] std::int64_t nx() const { return static_cast<std::int64_t>(grid[0]); }
  [[nodiscard]] int ranks() const { return static_cast<int>(cut.y * cut.z); }
  [[nodiscard]] Box owned_by(int rank) const;
  /// Returns the box extended by `reach` rows on every side, but not beyond the walls.
  [[nodiscard]] Box widened(const Box& box, std::int64_t reach) const;

  Dim3 grid{};
  Cut cut;
  Overlap overlap;
};

/// A Part is one rank's rows, in the coordinates of the whole grid.
struct Part : Shape {
  explicit Part(const Setup& setup);

  Ranks* others;  ///< This is null if the grid is not distributed.
  int rank;
  Box owned;
  Box held;     ///< This is `owned` plus one layer of the neighbours' rows.
  int threads;  ///< This is the rank's share of the host's threads.
};

}  // namespace twinkern::stencil
