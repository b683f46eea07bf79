#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "core/workload/case_spec.hpp"

namespace twinkern {

struct Field {
  std::string name;
  std::size_t components = 1;
  /// The index x runs fastest, and a point's components stand together.
  std::vector<double> values{};
};

/// A Snapshot is a simulation's state. Its fields lie on a grid, or else on bodies, whose first
/// field is their position.
struct Snapshot {
  Dim3 grid{};  ///< The grid is all zeros for bodies.
  double spacing = 1;
  double time = 0;
  Precision precision = Precision::f64;
  std::vector<Field> fields{};
};

/// A View says how a snapshot is drawn.
struct View {
  enum class Kind : std::uint8_t { waves, slice, crystal, bodies };
  Kind kind = Kind::slice;
  /// `low` and `high` are the ends of the colour scale, which stays fixed so that frames can be
  /// compared. For bodies they are the ends of each axis.
  double low = 0;
  double high = 1;
};

using Colour = std::array<std::uint8_t, 3>;  ///< Colours are in sRGB.

struct Image {
  std::size_t width = 0;
  std::size_t height = 0;
  std::vector<Colour> pixels{};  ///< The rows run from the top.
};

}  // namespace twinkern
