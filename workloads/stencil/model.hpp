#pragma once

#include <array>
#include <functional>

#include "core/workload/workload.hpp"

// A model is an explicit scheme on a grid of cells between closed walls. Every grid is stored as
// planes in z of rows in y, and a row holds nx cells of each field in turn.

namespace twinkern::stencil {

using Point = std::array<std::int64_t, 3>;
/// Values holds one value for each field.
using Values = std::array<double, 2>;
using Start = std::function<Values(const Point& cell)>;
/// The coefficients are passed as the step kernel's last arguments.
using Coefficients = std::vector<double>;

/// Around reads a cell and its neighbours. A neighbour beyond a wall is the cell inside the wall.
struct Around {
  const double* own = nullptr;
  std::int64_t nx = 0;
  /// For each axis, `steps` holds the index offsets to the lower neighbour, the cell and the upper.
  std::array<std::array<std::int64_t, 3>, 3> steps{};

  [[nodiscard]] double at(int field, const Point& offset = {}) const {
    return own[field * nx + steps[0][offset[0] + 1] + steps[1][offset[1] + 1] +
               steps[2][offset[2] + 1]];
  }
};

/// A Row points at the inputs and the output of one row's update on the host.
template <class T>
struct Row {
  /// `old` is indexed by z and then y, and the row itself is old[1][1].
  std::array<std::array<const T*, 3>, 3> old{};
  T* next = nullptr;
  std::int64_t nx = 0;
};

struct Model {
  std::string name;
  Strings fields;
  /// If true, a cell also reads the cells that share only an edge with it.
  bool has_edges = false;
  double flops = 0;  ///< This is the least number of operations that a cell needs.
  /// A step adds at most this much to a value's error, in epsilons of its field's `scales`.
  double error_each_step = 0;
  Values scales{1, 1};
  Coefficients coefficients{};
  /// `reference` follows the equations as they are written, and is used for verification.
  Values (*reference)(const Around&, const Coefficients&) = nullptr;
  /// `rough_start` gives initial values that make every term matter. The noise lies in [-1, 1).
  Values (*rough_start)(const Point& cell, const Values& noise) = nullptr;
  void (*update_f32)(const Row<float>&, const Coefficients&) = nullptr;
  void (*update_f64)(const Row<double>&, const Coefficients&) = nullptr;
};

// Both model functions throw InputError for an unstable time step.
Model diffusion_model(const Setup& setup);
Model phasefield_model(const Setup& setup);

Start cosine_bell(const Dim3& grid);
constexpr double crystal_spacing_m = 25e-9;
/// The seed is a crystal with a radius of 8 cells in the melt. The grid's corner is at (0, 0, 0).
Start crystal_seed(const std::array<double, 3>& centre);

}  // namespace twinkern::stencil
