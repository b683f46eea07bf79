#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "core/workload/case_spec.hpp"

// A simulation's state, and its picture.

namespace twinkern {

struct Field {
  std::string name;
  std::size_t components = 1;
  std::vector<double> values{};  ///< x runs fastest, and a point's components stand together
};

/// Fields on a grid, or else on bodies, whose first field is their position.
struct Snapshot {
  Dim3 grid{};         ///< zeros for bodies
  double spacing = 1;  ///< of the grid
  double time = 0;
  Precision precision = Precision::f64;
  std::vector<Field> fields{};
};

/// How a snapshot is drawn.
struct View {
  enum class Kind : std::uint8_t { waves, slice, crystal, bodies };
  Kind kind = Kind::slice;
  /// The ends of the colour scale, which stays fixed so that frames can be compared. For bodies,
  /// the ends of each axis.
  double low = 0;
  double high = 1;
};

using Colour = std::array<std::uint8_t, 3>;  ///< sRGB

struct Image {
  std::size_t width = 0;
  std::size_t height = 0;
  std::vector<Colour> pixels{};  ///< rows from the top
};

}  // namespace twinkern
