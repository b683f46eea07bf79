#pragma once

#include <vector>

#include "workloads/matrix/header.hpp"
#include "workloads/matrix/matrix.hpp"

namespace twinkern::sparse {

/// A matrix's entries in the order of its file. Memory grows with what has been added, and never
/// with what the header promises. Throws Refusal.
class Triplets {
 public:
  Triplets(const Header& header, const Limits& limits) : header_(header), limits_(limits) {}

  /// Indices are from 0, and within the header's.
  void add(std::int32_t row, std::int32_t column, double value) {
    if (blocks_.empty() || blocks_.back().size() == blocks_.back().capacity()) grow();
    Entry& entry = blocks_.back().emplace_back();  // in place: a copy would stall on the parts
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
  std::vector<std::vector<Entry>> blocks_;  // one vector would need twice the room as it grew
  std::int64_t held_ = 0;
  std::int64_t below_ = 0;
  std::int64_t above_ = 0;
};

}  // namespace twinkern::sparse
