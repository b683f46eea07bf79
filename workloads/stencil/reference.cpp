#include "workloads/stencil/reference.hpp"

#include "workloads/stencil/start_rows.hpp"

namespace twinkern::stencil {

std::vector<double> reference_rows(const Model& model, const Part& part, const Start& start,
                                   std::int64_t steps, const Box& box) {
  const std::int64_t nx = part.nx();
  const std::int64_t fields = std::ssize(model.fields);
  const std::int64_t row_values = nx * fields;
  const auto steps_at = [](std::int64_t at, const Range& range, std::int64_t stride) {
    return std::array<std::int64_t, 3>{at > range.first ? -stride : 0, 0,
                                       at + 1 < range.end ? stride : 0};
  };

  Box known = part.widened(box, steps);
  std::vector<double> values(known.size() * row_values);
  write_start(std::span(values), start, known, 0, nx, fields, part.threads);
  std::vector<double> next;
  for (std::int64_t reach = steps - 1; reach >= 0; --reach) {
    const Box wanted = part.widened(box, reach);
    next.resize(wanted.size() * row_values);
#pragma omp parallel for schedule(static) num_threads(part.threads) if (next.size() > (1U << 14U))
    for (std::int64_t row = 0; row < wanted.size(); ++row) {
      const auto [y, z] = wanted.row(row);
      Around around{&values[known.index(y, z) * row_values], nx};
      around.steps[1] = steps_at(y, known.y, row_values);
      around.steps[2] = steps_at(z, known.z, row_values * known.y.size());
      for (std::int64_t x = 0; x < nx; ++x, ++around.own) {
        around.steps[0] = steps_at(x, {0, nx}, 1);
        const Values cell = model.reference(around, model.coefficients);
        for (std::int64_t field = 0; field < fields; ++field)
          next[row * row_values + field * nx + x] = cell[field];
      }
    }
    values.swap(next);
    known = wanted;
  }
  values.shrink_to_fit();
  return values;
}

}  // namespace twinkern::stencil
