#pragma once

#include <vector>

#include "workloads/stencil/shape.hpp"

namespace twinkern::stencil {

/// A Layout says where each row of a part is computed, and which rows the host keeps and moves.
///
/// The host keeps its rows in slots, ordered so that each copy takes one range of them. A row's
/// number is its place in the part's `held`.
struct Layout {
  Layout(const Part& part, bool has_edges);

  /// The device computes `early` and then `late`. The exchange waits only for `early`.
  std::vector<Box> early;
  Box late{};
  std::vector<std::int32_t> host_rows;

  std::vector<std::int32_t> row_in_slot;
  std::vector<std::int32_t> slot_of_row;  ///< The slot is -1 for a row that the host does not keep.
  Range to_device;
  Range from_early;
  Range from_late;

  struct Link {
    int peer = 0;
    std::vector<Range> sent{};
    std::vector<Range> received{};
  };
  std::vector<Link> links;
};

/// Returns an upper bound on the slots that one copy moves, on any rank.
std::int64_t most_copied_rows(const Shape& shape);

}  // namespace twinkern::stencil
