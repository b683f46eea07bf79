#include "workloads/matrix/triplets.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "workloads/matrix/csr.hpp"

namespace twinkern::sparse {

void Triplets::grow() {
  require_memory(sizeof(Entry) * held_ + csr_bytes(0, held_), limits_);
  blocks_.emplace_back().reserve(std::clamp<std::int64_t>(header_.entries - held_, 1, 65536));
}

void Triplets::scatter(const std::vector<Entry>& block, Symmetry symmetry, Matrix& matrix) {
  const bool mirrors = symmetry != Symmetry::general;
  const std::span next = std::span(matrix.row_starts).subspan(1);
  const auto put = [&](std::int32_t row, std::int32_t column, double value) {
    const std::int32_t place = next[row]++;
    matrix.columns[place] = column;
    matrix.values[place] = value;
  };
  // Most files go column by column, so without prefetching each entry misses the cache three times.
  constexpr std::size_t ahead = 16;
  for (std::size_t i = 0; i < block.size(); ++i) {
    if (i + 2 * ahead < block.size()) {
      __builtin_prefetch(&next[block[i + 2 * ahead].row]);
      const std::int32_t place = next[block[i + ahead].row];
      __builtin_prefetch(&matrix.columns[place]);
      __builtin_prefetch(&matrix.values[place]);
    }
    const auto [row, column, value] = block[i];
    put(row, column, value);
    if (mirrors && row != column) put(column, row, symmetry == Symmetry::skew ? -value : value);
  }
}

Matrix Triplets::by_rows(Symmetry symmetry) const {
  const bool mirrors = symmetry != Symmetry::general;
  const std::int64_t entries = held_ + (mirrors ? below_ + above_ : 0);
  if (entries > most_count) {
    throw Refusal(fmt::format("mirrored, the matrix has {} entries, and the most is {}", entries,
                              most_count));
  }
  require_filled(header_.rows, "rows", entries);
  require_memory(sizeof(Entry) * held_ + csr_bytes(header_.rows, entries), limits_);
  Matrix matrix{header_.rows, header_.cols, std::vector<std::int32_t>(header_.rows + 1L),
                std::vector<std::int32_t>(entries), std::vector<double>(entries)};
  // next[row] is the row's length, then its start, and once it is filled, its end.
  const std::span next = std::span(matrix.row_starts).subspan(1);
  for (const std::vector<Entry>& block : blocks_) {
    for (const Entry& entry : block) {
      ++next[entry.row];
      if (mirrors && entry.row != entry.column) ++next[entry.column];
    }
  }
  std::int32_t start = 0;
  for (std::int32_t& place : next) start += std::exchange(place, start);
  for (const std::vector<Entry>& block : blocks_) scatter(block, symmetry, matrix);
  return matrix;
}

/// In a symmetric file, (i, j) with (j, i) may be one value written twice, or two to add up.
void Triplets::refuse_mirrored_pairs() const {
  Matrix given = by_rows(Symmetry::general);
  sort_rows(given);
  for (const std::vector<Entry>& block : blocks_) {
    for (const Entry& entry : block) {
      if (entry.row == entry.column || find_entry(given, entry.column, entry.row) == nullptr)
        continue;
      throw Refusal(fmt::format(
          "the banner claims a symmetry, but the file gives both ({0}, {1}) and ({1}, {0}); keep "
          "one triangle, or call the matrix general",
          entry.row + 1, entry.column + 1));
    }
  }
}

Matrix Triplets::assemble() && {
  if (header_.symmetry != Symmetry::general && below_ > 0 && above_ > 0) refuse_mirrored_pairs();
  Matrix matrix = by_rows(header_.symmetry);
  blocks_.clear();
  if (sort_rows(matrix)) add_up_duplicates(matrix);
  return matrix;
}

}  // namespace twinkern::sparse
