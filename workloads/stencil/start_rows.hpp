#pragma once

#include "workloads/stencil/model.hpp"
#include "workloads/stencil/shape.hpp"

namespace twinkern::stencil {

/// Fills `values` with the start's values for the box's rows from the index `first_row` on.
template <class T>
void write_start(std::span<T> values, const Start& start, const Box& box, std::int64_t first_row,
                 std::int64_t nx, std::int64_t fields, int threads) {
  const std::int64_t rows = std::ssize(values) / (nx * fields);
#pragma omp parallel for schedule(static) num_threads(threads) if (values.size() > (1U << 16U))
  for (std::int64_t row = 0; row < rows; ++row) {
    const std::pair place = box.row(first_row + row);
    for (std::int64_t x = 0; x < nx; ++x) {
      const Values cell = start({x, place.first, place.second});
      for (std::int64_t field = 0; field < fields; ++field)
        values[(row * fields + field) * nx + x] = static_cast<T>(cell[field]);
    }
  }
}

}  // namespace twinkern::stencil
