#include <cmath>

#include "pictures/colours.hpp"
#include "pictures/pictures.hpp"
#include "pictures/sampling.hpp"
#include "pictures/surface.hpp"

namespace twinkern {

namespace {

constexpr std::size_t side = 512;

/// Draws the middle plane of z in its own proportions, centred in a square picture.
template <class ColourAt>
Image draw_plane(const Dim3& grid, const ColourAt& colour_at) {
  const auto nx = static_cast<double>(grid[0]);
  const auto ny = static_cast<double>(grid[1]);
  const double width = std::max(nx, ny);
  return paint(side, side, [&](double x, double y) {
    const Position at{(x - 0.5) * width + nx / 2, (y - 0.5) * width + ny / 2,
                      static_cast<double>(grid[2]) / 2};
    const bool is_inside = at[0] >= 0 && at[0] <= nx && at[1] >= 0 && at[1] <= ny;
    return is_inside ? colour_at(at) : Colour{255, 255, 255};
  });
}

Image side_by_side(const Image& left, const Image& right) {
  Image both{2 * side, side};
  for (std::size_t j = 0; j < side; ++j) {
    for (const Image* half : {&left, &right}) {
      const Colour* row = &half->pixels[j * side];
      both.pixels.insert(both.pixels.end(), row, row + side);
    }
  }
  return both;
}

/// Each body is drawn as a small spot, and overlapping spots add up in brightness.
Image draw_bodies(const Field& positions, const View& view) {
  constexpr int reach = 2;
  const auto width = static_cast<int>(side);
  const double count = static_cast<double>(positions.values.size()) / 3;
  std::vector<double> light(side * side);
  for (std::size_t i = 0; i < positions.values.size(); i += 3) {
    const double x = (positions.values[i] - view.low) / (view.high - view.low) * width;
    const double y = (view.high - positions.values[i + 1]) / (view.high - view.low) * width;
    if (x < 0 || x >= width || y < 0 || y >= width) continue;
    const auto column = static_cast<int>(x);
    const auto row = static_cast<int>(y);
    for (int v = std::max(row - reach, 0); v <= std::min(row + reach, width - 1); ++v) {
      for (int u = std::max(column - reach, 0); u <= std::min(column + reach, width - 1); ++u)
        light[v * side + u] += std::exp(-(std::pow(u + 0.5 - x, 2) + std::pow(v + 0.5 - y, 2)));
    }
  }
  const double weight = std::min(std::sqrt(4096 / count), 2.0);
  Image image{side, side};
  for (const double sum : light)
    image.pixels.push_back(black_to_yellow(weight * sum / (weight * sum + 0.6)));
  return image;
}

}  // namespace

Image draw(const Snapshot& snapshot, const View& view) {
  const Dim3& grid = snapshot.grid;
  const auto share = [&](std::size_t field, const Position& at) {
    return (sample(grid, snapshot.fields[field], at) - view.low) / (view.high - view.low);
  };
  if (view.kind == View::Kind::bodies) return draw_bodies(snapshot.fields.at(0), view);
  if (view.kind == View::Kind::waves)
    return draw_plane(grid, [&](const Position& at) { return blue_to_red(share(0, at)); });
  if (view.kind == View::Kind::slice)
    return draw_plane(grid, [&](const Position& at) { return black_to_yellow(share(0, at)); });

  const Field& phase = snapshot.fields.at(0);
  const Colour solid = from_oklch(0.72, 0.04, 240);
  return side_by_side(draw_surface(grid, phase, side), draw_plane(grid, [&](const Position& at) {
                        return sample(grid, phase, at) > 0.5 ? solid
                                                             : black_to_yellow(share(1, at));
                      }));
}

}  // namespace twinkern
