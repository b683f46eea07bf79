#include "workloads/stencil/phasefield_rows.hpp"

#include <algorithm>

#include "workloads/widest_vectors.hpp"

namespace twinkern::stencil::phasefield {

namespace {

/// Update is written in a form that the compiler turns into vector code.
template <class T>
struct Update {
  /// g is the difference across the face; u and v are four times the gradient along it.
  [[gnu::always_inline]] [[nodiscard]] T phase_flux(T g, T u, T v) const {
    const T across = 16 * g * g;
    const T scale = 1 / (across + u * u + v * v + static_cast<T>(16e-20));
    const T n1 = across * scale;
    const T n2 = u * u * scale;
    const T n3 = v * v * scale;
    const T s = n1 * n1 + n2 * n2 + n3 * n3;
    const T alpha = 1 - 3 * k.gamma + 4 * k.gamma * s;
    return alpha * g * (alpha + 16 * k.gamma * (n1 - s));
  }

  [[gnu::always_inline]] [[nodiscard]] T liquid(const T* cell) const {
    return cell[row.nx] / (1 - k.rejected * *cell);
  }

  [[gnu::always_inline]] void cell(std::int64_t x, std::int64_t west, std::int64_t east) const {
    const auto& old = row.old;
    const T phi = old[1][1][x];
    const T c_liquid = liquid(&old[1][1][x]);
    const T along_x = old[1][1][east] - old[1][1][west];
    const T along_y = old[1][2][x] - old[1][0][x];
    const T along_z = old[2][1][x] - old[0][1][x];
    T phase = 0;
    T solute = 0;
    // Every flux is taken from the cell outwards, which flips the sign for the lower faces.
    const auto add_face = [&](const T* other, T u, T v) __attribute__((always_inline)) {
      phase += phase_flux(*other - phi, u, v);
      solute +=
          (k.d_liquid + (k.d_solid - k.d_liquid) / 2 * (*other + phi)) * (liquid(other) - c_liquid);
    };
    const auto add_side = [&](int side, std::int64_t beside) __attribute__((always_inline)) {
      add_face(&old[1][1][beside], along_y + (old[1][2][beside] - old[1][0][beside]),
               along_z + (old[2][1][beside] - old[0][1][beside]));
      add_face(&old[1][side][x], along_z + (old[2][side][x] - old[0][side][x]),
               along_x + (old[1][side][east] - old[1][side][west]));
      add_face(&old[side][1][x], along_x + (old[side][1][east] - old[side][1][west]),
               along_y + (old[side][2][x] - old[side][0][x]));
    };
    add_side(0, west);
    add_side(2, east);
    const T w = phi * (1 - phi);
    row.next[x] = phi + k.stiffness * phase +
                  w * (30 * w * (k.drive + k.slope * c_liquid) - 2 * k.well * (1 - 2 * phi));
    row.next[row.nx + x] = old[1][1][row.nx + x] + solute;
  }

  Row<T> row;
  Terms<T> k;
};

template <class T>
TK_WIDEST_VECTORS void update(const Row<T>& row, const Coefficients& k) {
  const Update<T> each{row, Terms<T>(k)};
  const std::int64_t last = row.nx - 1;
  each.cell(0, 0, std::min<std::int64_t>(1, last));
#pragma omp simd
  for (std::int64_t x = 1; x < last; ++x) each.cell(x, x - 1, x + 1);
  if (last > 0) each.cell(last, last - 1, last);
}

}  // namespace

void update_f32(const Row<float>& row, const Coefficients& k) { update(row, k); }
void update_f64(const Row<double>& row, const Coefficients& k) { update(row, k); }

}  // namespace twinkern::stencil::phasefield
