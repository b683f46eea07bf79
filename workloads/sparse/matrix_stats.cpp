#include "workloads/sparse/matrix_stats.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "core/system/host.hpp"
#include "core/util/errors.hpp"

namespace twinkern::sparse {

Slices slice(const Matrix& matrix) {
  Slices slices{{0}, {}};
  std::vector<std::int32_t> greatest;
  for (std::int64_t first = 0; first < matrix.rows; first += slice_rows) {
    const std::size_t start = slices.bases.size();
    greatest.clear();
    for (std::int64_t row = first; row < std::min<std::int64_t>(first + slice_rows, matrix.rows);
         ++row) {
      const std::size_t length = matrix.row_starts[row + 1] - matrix.row_starts[row];
      greatest.resize(std::max(greatest.size(), length), 0);
      slices.bases.resize(start + greatest.size(), INT32_MAX);
      for (std::size_t k = 0; k < length; ++k) {
        const std::int32_t column = matrix.columns[matrix.row_starts[row] + k];
        slices.bases[start + k] = std::min(slices.bases[start + k], column);
        greatest[k] = std::max(greatest[k], column);
      }
    }
    for (std::size_t k = 0; k < greatest.size(); ++k)
      slices.widest_step = std::max(slices.widest_step, greatest[k] - slices.bases[start + k]);
    slices.starts.push_back(static_cast<std::int32_t>(slices.bases.size()));
  }
  return slices;
}

std::shared_ptr<const Matrix> shared_matrix(const std::string& name) {
  static std::map<std::string, std::weak_ptr<const Matrix>> held;
  std::shared_ptr<const Matrix> matrix = held[name].lock();
  if (!matrix) held[name] = matrix = std::make_shared<const Matrix>(load_matrix(name));
  return matrix;
}

const MatrixStats& stats_of(const std::string& name) {
  static std::map<std::string, MatrixStats> known;
  if (known.contains(name)) return known.at(name);
  MatrixStats stats{shape_of(name)};
  const auto bytes = static_cast<double>(12 * stats.shape.entries + 4 * stats.shape.rows);
  if (const auto free = static_cast<double>(host_available_bytes()); 1.5 * bytes > free)
    throw Unsupported(fmt::format("the matrix takes {} of host memory, and {} is free",
                                  format_bytes(bytes), format_bytes(free)));
  const auto matrix = shared_matrix(name);
  const Slices slices = slice(*matrix);
  stats.steps = slices.starts.back();
  stats.widest_step = slices.widest_step;
  for (const double value : matrix->values)
    stats.largest = std::max(stats.largest, std::abs(value));
  return known[name] = stats;
}

}  // namespace twinkern::sparse
