#pragma once

#include <array>
#include <functional>

#include "core/workload/workload.hpp"

// An explicit scheme on a grid of cells between closed walls. Everywhere, a grid is planes in z of
// rows in y, and a row holds nx cells of each field in turn.

namespace twinkern::stencil {

using Point = std::array<std::int64_t, 3>;
/// One for each field.
using Values = std::array<double, 2>;
using Start = std::function<Values(const Point& cell)>;
/// The kernel's last arguments.
using Coefficients = std::vector<double>;

/// A cell and its neighbours, of which one beyond a wall is the cell within.
struct Around {
  const double* own = nullptr;
  std::int64_t nx = 0;
  std::array<std::array<std::int64_t, 3>, 3> steps{};  ///< by axis: down, 0 and up

  [[nodiscard]] double at(int field, const Point& offset = {}) const {
    return own[field * nx + steps[0][offset[0] + 1] + steps[1][offset[1] + 1] +
               steps[2][offset[2] + 1]];
  }
};

/// A row to be updated on the host.
template <class T>
struct Row {
  std::array<std::array<const T*, 3>, 3> old{};  ///< by z and y, with the row itself in the middle
  T* next = nullptr;
  std::int64_t nx = 0;
};

struct Model {
  std::string name;
  Strings fields;
  bool has_edges = false;  ///< a cell reads those that share only an edge with it
  double flops = 0;        ///< the fewest for a cell
  /// The most that a step adds to a value's error, in epsilons of its field's `scales`.
  double error_each_step = 0;
  Values scales{1, 1};
  Coefficients coefficients{};
  /// The equations as they are written, for verification.
  Values (*reference)(const Around&, const Coefficients&) = nullptr;
  /// A start in which every term counts in every cell. The noise lies in [-1, 1).
  Values (*rough_start)(const Point& cell, const Values& noise) = nullptr;
  void (*update_f32)(const Row<float>&, const Coefficients&) = nullptr;
  void (*update_f64)(const Row<double>&, const Coefficients&) = nullptr;
};

// These throw InputError for an unstable time step.
Model diffusion_model(const Setup& setup);
Model phasefield_model(const Setup& setup);

/// A cosine bell over the whole grid.
Start cosine_bell(const Dim3& grid);
constexpr double crystal_spacing_m = 25e-9;
/// A crystal of 8 cells' radius in the melt. The grid's corner is at (0, 0, 0).
Start crystal_seed(const std::array<double, 3>& centre);

}  // namespace twinkern::stencil
