#include "workloads/stencil/host_rows.hpp"

#include <algorithm>

namespace twinkern::stencil {

namespace {

/// Below this many cells, waking the other threads costs more than they save.
constexpr std::int64_t worth_sharing = 1 << 13;

template <class T>
Row<T> row_at(const Model& model, const Part& part, std::int64_t index, const RowAt& old,
              const RowAt& next) {
  const Box& held = part.held;
  const auto [y, z] = held.row(index);
  Row<T> row{{}, reinterpret_cast<T*>(next(y, z)), part.nx()};
  for (int k = 0; k < 3; ++k) {
    for (int j = 0; j < 3; ++j) {
      if (j != 1 && k != 1 && !model.has_edges) continue;
      row.old[k][j] =
          reinterpret_cast<T*>(old(std::clamp(y + j - 1, held.y.first, held.y.end - 1),
                                   std::clamp(z + k - 1, held.z.first, held.z.end - 1)));
    }
  }
  return row;
}

}  // namespace

void update_on_host(const Model& model, const Part& part, Precision precision, std::int64_t count,
                    const std::function<std::int64_t(std::int64_t)>& row_of, const RowAt& old,
                    const RowAt& next) {
#pragma omp parallel for schedule(static) \
    num_threads(part.threads) if (count * part.nx() >= worth_sharing)
  for (std::int64_t i = 0; i < count; ++i) {
    if (precision == Precision::f32) {
      model.update_f32(row_at<float>(model, part, row_of(i), old, next), model.coefficients);
    } else {
      model.update_f64(row_at<double>(model, part, row_of(i), old, next), model.coefficients);
    }
  }
}

}  // namespace twinkern::stencil
