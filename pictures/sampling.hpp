#pragma once

#include <algorithm>

#include "core/workload/snapshot.hpp"

namespace twinkern {

/// A Position is measured in cells from the grid's corner, so the first cell's centre is at 1/2.
using Position = std::array<double, 3>;

/// Interpolates trilinearly. Beyond the centres of the outermost cells, the field is constant.
inline double sample(const Dim3& grid, const Field& field, const Position& at) {
  std::array<double, 3> share{};
  std::array<std::size_t, 3> up{};
  std::size_t index = 0;
  for (std::size_t axis = 0, stride = 1; axis < 3; stride *= grid[axis++]) {
    const double place = std::clamp(at[axis] - 0.5, 0.0, static_cast<double>(grid[axis] - 1));
    const auto cell = static_cast<std::size_t>(place);
    share[axis] = place - static_cast<double>(cell);
    up[axis] = cell + 1 < grid[axis] ? stride : 0;
    index += cell * stride;
  }
  const auto mix = [&](std::size_t axis, double a, double b) { return a + (b - a) * share[axis]; };
  const auto line = [&](std::size_t i) { return mix(0, field.values[i], field.values[i + up[0]]); };
  const auto plane = [&](std::size_t i) { return mix(1, line(i), line(i + up[1])); };
  return mix(2, plane(index), plane(index + up[2]));
}

/// `colour_at` takes the x and y of a pixel's centre, each from 0 to 1, with y upwards.
template <class ColourAt>
Image paint(std::size_t width, std::size_t height, const ColourAt& colour_at) {
  Image image{width, height, std::vector<Colour>(width * height)};
#pragma omp parallel for schedule(dynamic, 8)
  for (std::size_t j = 0; j < height; ++j) {
    const double y = 1 - (static_cast<double>(j) + 0.5) / static_cast<double>(height);
    for (std::size_t i = 0; i < width; ++i)
      image.pixels[j * width + i] =
          colour_at((static_cast<double>(i) + 0.5) / static_cast<double>(width), y);
  }
  return image;
}

}  // namespace twinkern
