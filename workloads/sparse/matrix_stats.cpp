#include "workloads/sparse/matrix_stats.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>
#include <span>
#include <unordered_map>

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

Patterns patterns_of(const Matrix& matrix, const Slices& slices) {
  Patterns patterns;
  std::unordered_map<std::size_t, std::size_t> place_of_hash;
  std::vector<std::int32_t> own;
  for (std::int64_t index = 0; index + 1 < std::ssize(slices.starts); ++index) {
    const std::int32_t first_step = slices.starts[index];
    own.assign((slices.starts[index + 1] - first_step) * slice_rows, 0);
    for (std::int64_t lane = 0; lane < std::min(slice_rows, matrix.rows - index * slice_rows);
         ++lane) {
      const std::int32_t* const row = &matrix.row_starts[index * slice_rows + lane];
      for (std::int32_t k = 0; k < row[1] - row[0]; ++k)
        own[k * slice_rows + lane] = matrix.columns[row[0] + k] - slices.bases[first_step + k];
    }
    const std::string_view bytes(reinterpret_cast<const char*>(own.data()),
                                 own.size() * sizeof(own[0]));
    std::size_t& place =
        place_of_hash.try_emplace(std::hash<std::string_view>()(bytes), patterns.offsets.size())
            .first->second;
    if (!std::ranges::equal(
            own, std::span(patterns.offsets).subspan(place) | std::views::take(own.size()))) {
      place = patterns.offsets.size();
      patterns.offsets.insert(patterns.offsets.end(), own.begin(), own.end());
    }
    patterns.starts.push_back(static_cast<std::int32_t>(place / slice_rows));
  }
  return patterns;
}

bool has_even_rows(const MatrixStats& stats) {
  // Up to this ratio of stored values to entries, padding costs no more than 16-bit offsets save.
  constexpr double even_padding = 1.25;
  return static_cast<double>(stats.steps * slice_rows) <=
         even_padding * static_cast<double>(stats.shape.entries);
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
  if (has_even_rows(stats))
    stats.pattern_steps = std::ssize(patterns_of(*matrix, slices).offsets) / slice_rows;
  for (const double value : matrix->values)
    stats.largest = std::max(stats.largest, std::abs(value));
  return known[name] = stats;
}

}  // namespace twinkern::sparse
