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
    blocks_.back().push_back({row, column, value});
    ++(row == column ? on_diagonal_ : row > column ? below_ : above_);
  }

  [[nodiscard]] bool has_both_triangles() const { return below_ > 0 && above_ > 0; }

  /// Mirrors the entries as the header says. Duplicates are added up in the order of the file.
  Matrix assemble() &&;

 private:
  struct Entry {
    std::int32_t row, column;
    double value;
  };

  void grow();
  [[nodiscard]] Matrix by_rows(Symmetry symmetry) const;
  void refuse_mirrored_pairs() const;

  Header header_;
  Limits limits_;
  std::vector<std::vector<Entry>> blocks_;  // one vector would need twice the room as it grew
  std::int64_t on_diagonal_ = 0;
  std::int64_t below_ = 0;
  std::int64_t above_ = 0;
};

}  // namespace twinkern::sparse
