#pragma once

#include <vector>

#include "workloads/stencil/shape.hpp"

namespace twinkern::stencil {

/// Who computes each row of a rank's part, and which rows the host keeps and moves.
///
/// The host keeps its rows in slots, ordered so that each copy takes one range of them. A row's
/// number is its place in the part's `held`.
struct Layout {
  Layout(const Part& part, bool has_edges);

  /// The device's rows. Those that the exchange waits for come first.
  std::vector<Box> early;
  Box late{};
  std::vector<std::int32_t> host_rows;

  std::vector<std::int32_t> row_in_slot;
  std::vector<std::int32_t> slot_of_row;  ///< -1 where the host does not keep it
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

/// The most slots that one copy takes, on any rank.
std::int64_t most_copied_rows(const Shape& shape);

}  // namespace twinkern::stencil
