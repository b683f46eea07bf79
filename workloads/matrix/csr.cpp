#include "workloads/matrix/csr.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "workloads/matrix/limits.hpp"

namespace twinkern::sparse {
namespace {

template <class Items>
auto row_of(const Matrix& matrix, Items& items, std::int32_t row) {
  const std::int32_t first = matrix.row_starts[row];
  return std::span(items).subspan(first, matrix.row_starts[row + 1] - first);
}

}  // namespace

bool sort_rows(Matrix& matrix) {
  bool has_duplicates = false;
  std::vector<std::uint64_t> keys;  // A key holds the column above the entry's place in the row.
  std::vector<double> unsorted;
  for (std::int32_t row = 0; row < matrix.rows; ++row) {
    const std::span columns = row_of(matrix, matrix.columns, row);
    if (!std::ranges::is_sorted(columns)) {
      const std::span values = row_of(matrix, matrix.values, row);
      unsorted.assign(values.begin(), values.end());
      keys.assign(columns.begin(), columns.end());
      for (std::size_t i = 0; i < keys.size(); ++i) keys[i] = keys[i] << 32U | i;
      std::ranges::sort(keys);
      for (std::size_t i = 0; i < keys.size(); ++i) {
        columns[i] = static_cast<std::int32_t>(keys[i] >> 32U);
        values[i] = unsorted[keys[i] & UINT32_MAX];
      }
    }
    has_duplicates = has_duplicates || std::ranges::adjacent_find(columns) != columns.end();
  }
  return has_duplicates;
}

void add_up_duplicates(Matrix& matrix) {
  std::int32_t kept = 0;
  std::int32_t next = 0;
  for (std::int32_t row = 0; row < matrix.rows; ++row) {
    for (const std::int32_t end = matrix.row_starts[row + 1]; next < end; ++kept) {
      const std::int32_t column = matrix.columns[next];
      double sum = matrix.values[next++];
      while (next < end && matrix.columns[next] == column) sum += matrix.values[next++];
      if (!std::isfinite(sum)) {
        throw Refusal(fmt::format("the entries at ({}, {}) add up to more than f64 holds", row + 1,
                                  column + 1));
      }
      matrix.columns[kept] = column;
      matrix.values[kept] = sum;
    }
    matrix.row_starts[row + 1] = kept;
  }
  matrix.columns.resize(kept);
  matrix.columns.shrink_to_fit();
  matrix.values.resize(kept);
  matrix.values.shrink_to_fit();
}

const double* find_entry(const Matrix& matrix, std::int32_t row, std::int32_t column) {
  const std::span columns = row_of(matrix, matrix.columns, row);
  const auto found = std::ranges::lower_bound(columns, column);
  if (found == columns.end() || *found != column) return nullptr;
  return &row_of(matrix, matrix.values, row)[found - columns.begin()];
}

MatrixShape measure(const Matrix& matrix) {
  std::int32_t longest = 0;
  for (std::int32_t row = 0; row < matrix.rows; ++row)
    longest = std::max(longest, matrix.row_starts[row + 1] - matrix.row_starts[row]);
  return {matrix.rows, matrix.cols, matrix.row_starts.back(), longest};
}

}  // namespace twinkern::sparse
