#include "workloads/matrix/triplets.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "workloads/matrix/csr.hpp"

namespace twinkern::sparse {

void Triplets::grow() {
  const std::int64_t held = on_diagonal_ + below_ + above_;
  require_memory(sizeof(Entry) * held + csr_bytes(0, held), limits_);
  blocks_.emplace_back().reserve(std::clamp<std::int64_t>(header_.entries - held, 1, 65536));
}

Matrix Triplets::by_rows(Symmetry symmetry) const {
  const bool mirrors = symmetry != Symmetry::general;
  const std::int64_t held = on_diagonal_ + below_ + above_;
  const std::int64_t entries = held + (mirrors ? below_ + above_ : 0);
  if (entries > most_count) {
    throw Refusal(fmt::format("mirrored, the matrix has {} entries, and the most is {}", entries,
                              most_count));
  }
  require_memory(sizeof(Entry) * held + csr_bytes(header_.rows, entries), limits_);
  Matrix matrix{header_.rows, header_.cols, std::vector<std::int32_t>(header_.rows + 1L),
                std::vector<std::int32_t>(entries), std::vector<double>(entries)};
  const double sign = symmetry == Symmetry::skew ? -1 : 1;
  const auto for_each_entry = [&](const auto& take) {
    for (const std::vector<Entry>& block : blocks_) {
      for (const auto [row, column, value] : block) {
        take(row, column, value);
        if (mirrors && row != column) take(column, row, sign * value);
      }
    }
  };
  // next[row] is the row's length, then its start, and once it is filled, its end.
  const std::span next = std::span(matrix.row_starts).subspan(1);
  for_each_entry([&](std::int32_t row, std::int32_t /*column*/, double /*value*/) { ++next[row]; });
  std::int32_t start = 0;
  for (std::int32_t& place : next) start += std::exchange(place, start);
  for_each_entry([&](std::int32_t row, std::int32_t column, double value) {
    const std::int32_t place = next[row]++;
    matrix.columns[place] = column;
    matrix.values[place] = value;
  });
  return matrix;
}

/// Such a pair may be one value written twice, or two to be added up.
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
  if (header_.symmetry != Symmetry::general && has_both_triangles()) refuse_mirrored_pairs();
  Matrix matrix = by_rows(header_.symmetry);
  blocks_.clear();
  if (sort_rows(matrix)) add_up_duplicates(matrix);
  return matrix;
}

}  // namespace twinkern::sparse
