#pragma once

#include <vector>

#include "workloads/matrix/header.hpp"
#include "workloads/matrix/matrix.hpp"

namespace twinkern::sparse {

/// Triplets collects a matrix's entries in file order. Its memory grows with the entries added,
/// never with what the header promises. It throws Refusal at the limits.
class Triplets {
 public:
  Triplets(const Header& header, const Limits& limits) : header_(header), limits_(limits) {}

  /// The indices count from 0, and must lie within the header's sizes.
  void add(std::int32_t row, std::int32_t column, double value) {
    if (blocks_.empty() || blocks_.back().size() == blocks_.back().capacity()) grow();
    // The entry is built in place, because a copy would stall on its freshly stored fields.
    Entry& entry = blocks_.back().emplace_back();
    entry.row = row;
    entry.column = column;
    entry.value = value;
    ++held_;
    below_ += row > column ? 1 : 0;
    above_ += row < column ? 1 : 0;
  }

  /// Mirrors the entries as the header says. Duplicates are added up in the order of the file.
  Matrix assemble() &&;

 private:
  struct Entry {
    std::int32_t row, column;
    double value;
  };

  void grow();
  static void scatter(const std::vector<Entry>& block, Symmetry symmetry, Matrix& matrix);
  [[nodiscard]] Matrix by_rows(Symmetry symmetry) const;
  void refuse_mirrored_pairs() const;

  Header header_;
  Limits limits_;
  // The entries are kept in blocks, because one vector would need twice the room as it grew.
  std::vector<std::vector<Entry>> blocks_;
  std::int64_t held_ = 0;
  std::int64_t below_ = 0;
  std::int64_t above_ = 0;
};

}  // namespace twinkern::sparse
