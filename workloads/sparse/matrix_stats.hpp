#pragma once

#include <memory>

#include "workloads/matrix/matrix.hpp"

namespace twinkern::sparse {

constexpr std::int64_t slice_rows = 32;

/// A slice is `slice_rows` consecutive rows, and the k-th entries of those rows are one step. A
/// slice has as many steps as its longest row has entries.
struct Slices {
  std::vector<std::int32_t> starts;  ///< This holds each slice's first step, and then the total.
  std::vector<std::int32_t> bases;   ///< This holds the least column of each step.
  std::int32_t widest_step = 0;      ///< No two columns of one step differ by more than this.
};
Slices slice(const Matrix& matrix);

/// A slice's pattern is its columns, less their steps' bases. The slices of a regular grid repeat a
/// few patterns, so each is stored once.
struct Patterns {
  std::vector<std::int32_t> starts;  ///< This holds the first step of each slice's pattern.
  std::vector<std::int32_t>
      offsets;  ///< This holds `slice_rows` offsets a step, with 0 as padding.
};
Patterns patterns_of(const Matrix& matrix, const Slices& slices);

/// These statistics of a matrix are enough to choose a format and to size its buffers.
struct MatrixStats {
  MatrixShape shape{};
  std::int64_t steps = 0;
  std::int32_t widest_step = 0;
  double largest = 0;              ///< This is the largest absolute value of an entry.
  std::int64_t pattern_steps = 0;  ///< The steps of all patterns are counted only for even rows.
};

/// Returns whether slicing pads the rows so little that a sliced format suits the matrix.
bool has_even_rows(const MatrixStats& stats);

/// The result is cached for the life of the process. Throws Unsupported if the host cannot hold the
/// matrix.
const MatrixStats& stats_of(const std::string& name);

/// Loads a matrix, or shares the loaded copy if a caller still holds one.
std::shared_ptr<const Matrix> shared_matrix(const std::string& name);

}  // namespace twinkern::sparse
