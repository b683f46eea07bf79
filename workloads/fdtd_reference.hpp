#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <vector>

namespace twinkern::fdtd {

inline constexpr std::array field_names{"ez", "hx", "hy"};

/// A Start gives the initial value of a field (an index into `field_names`) in column i of row j.
using Start = std::function<double(std::size_t field, std::size_t i, std::size_t j)>;

struct Rows {
  std::size_t first = 0;
  std::size_t count = 0;
  std::array<std::vector<double>, 3> fields{};
};

/// Returns rows [first, first + count) of a size x size grid after `steps` time steps, in double
/// precision. Only the rows that can affect them in that time are computed.
Rows reference_rows(std::size_t size, const Start& start, std::size_t steps, std::size_t first,
                    std::size_t count);

}  // namespace twinkern::fdtd
