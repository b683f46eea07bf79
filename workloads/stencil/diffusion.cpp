#include <numbers>

#include "workloads/real_parameter.hpp"
#include "workloads/reals.hpp"
#include "workloads/stencil/model.hpp"
#include "workloads/widest_vectors.hpp"

namespace twinkern::stencil {

namespace {

Values diffusion_reference(const Around& f, const Coefficients& k) {
  double change = 0;
#pragma GCC unroll 3
  for (std::size_t axis = 0; axis < 3; ++axis) {
#pragma GCC unroll 2
    for (const std::int64_t side : {-1, 1}) {
      Point offset{};
      offset[axis] = side;
      change += f.at(0, offset) - f.at(0);
    }
  }
  return {f.at(0) + k[0] * change, 0};
}

template <class T>
TK_WIDEST_VECTORS void diffuse(const Row<T>& row, const Coefficients& k) {
  const T* f = row.old[1][1];
  const T* south = row.old[1][0];
  const T* north = row.old[1][2];
  const T* below = row.old[0][1];
  const T* above = row.old[2][1];
  T* next = row.next;
  const auto r = static_cast<T>(k[0]);
  const auto cell = [&](std::int64_t x, std::int64_t west, std::int64_t east) {
    next[x] =
        f[x] + r * ((f[west] + f[east]) + (south[x] + north[x]) + (below[x] + above[x]) - 6 * f[x]);
  };
  const std::int64_t last = row.nx - 1;
  cell(0, 0, std::min<std::int64_t>(1, last));
#pragma omp simd
  for (std::int64_t x = 1; x < last; ++x) cell(x, x - 1, x + 1);
  if (last > 0) cell(last, last - 1, last);
}

}  // namespace

Model diffusion_model(const Setup& setup) {
  const double r = real_parameter(setup, "r");
  if (r <= 0) throw InputError(fmt::format("r is {}, and must be above 0", r));
  if (r > 1.0 / 6) {
    throw InputError(fmt::format(
        "the time step r = {} is unstable; the limit is r = kappa dt / h^2 = 1/6, or 0.16666", r));
  }
  return {.name = "diffusion",
          .fields = {"f"},
          .flops = 9,
          // Values stay within 1. The sums and 6 f round by at most 17 epsilons, which the factor r
          // reduces to under 3; the last product and sum add 1.5.
          .error_each_step = 4.5,
          .coefficients = {rounded(setup.precision, r)},
          .reference = diffusion_reference,
          .rough_start = [](const Point& /*cell*/, const Values& noise) { return noise; },
          .update_f32 = diffuse<float>,
          .update_f64 = diffuse<double>};
}

Start cosine_bell(const Dim3& grid) {
  return [grid](const Point& cell) {
    double value = 1;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const double x = (static_cast<double>(cell[axis]) + 0.5) / static_cast<double>(grid[axis]);
      value *= 1 - std::cos(2 * std::numbers::pi * x);
    }
    return Values{value, 0};
  };
}

}  // namespace twinkern::stencil
