#pragma once

#include <memory>

#include "workloads/matrix/matrix.hpp"

namespace twinkern::sparse {

constexpr std::int64_t slice_rows = 32;

/// The k-th entries of a slice's rows are one step. A slice has as many as its longest row.
struct Slices {
  std::vector<std::int32_t> starts;  ///< the first step of each slice, and the end
  std::vector<std::int32_t> bases;   ///< the least column of each step
  std::int32_t widest_step = 0;      ///< from its least column to its greatest
};
Slices slice(const Matrix& matrix);

/// What choosing a format and sizing its buffers needs.
struct Census {
  MatrixShape shape{};
  std::int64_t steps = 0;
  std::int32_t widest_step = 0;
  double largest = 0;  ///< of the values' sizes
};

/// Remembered for the life of the process. Throws Unsupported where the host cannot hold the
/// matrix.
const Census& census_of(const std::string& name);

/// Loaded once, for as long as anybody holds it.
std::shared_ptr<const Matrix> shared_matrix(const std::string& name);

}  // namespace twinkern::sparse
