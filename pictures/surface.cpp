#include "pictures/surface.hpp"

#include <cmath>
#include <optional>

#include "pictures/colours.hpp"
#include "pictures/sampling.hpp"

namespace twinkern {

namespace {

constexpr double level = 0.5;

double dot(const Position& a, const Position& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

Position moved(const Position& from, const Position& way, double length) {
  return {from[0] + length * way[0], from[1] + length * way[1], from[2] + length * way[2]};
}

Position unit(const Position& way) {
  return moved({}, way, 1 / std::max(std::sqrt(dot(way, way)), 1e-30));
}

class Isosurface {
 public:
  Isosurface(const Dim3& grid, const Field& field) : grid_(grid), field_(field) {}

  /// Returns where a ray first meets the surface, or nothing where the ray misses it.
  [[nodiscard]] std::optional<Position> hit(const Position& from, const Position& way) const {
    double near = 0;
    double far = 1e30;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const double a = -from[axis] / way[axis];
      const double b = (static_cast<double>(grid_[axis]) - from[axis]) / way[axis];
      near = std::max(near, std::min(a, b));
      far = std::min(far, std::max(a, b));
    }
    for (double before = near; near < far;) {
      const double value = at(moved(from, way, near));
      if (value > level) return moved(from, way, crossing(from, way, before, near));
      before = near;
      // An interface is about four cells wide, so a value near 0 allows a long step.
      near += value < 0.005 ? 3 : 0.5;
    }
    return std::nullopt;
  }

  [[nodiscard]] Position normal(const Position& on) const {
    Position outwards{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      Position along{};
      along[axis] = 1;
      outwards[axis] = at(moved(on, along, -1)) - at(moved(on, along, 1));
    }
    return unit(outwards);
  }

 private:
  [[nodiscard]] double at(const Position& place) const { return sample(grid_, field_, place); }

  [[nodiscard]] double crossing(const Position& from, const Position& way, double outside,
                                double inside) const {
    for (int i = 0; i < 6; ++i) {
      const double middle = (outside + inside) / 2;
      (at(moved(from, way, middle)) > level ? inside : outside) = middle;
    }
    return inside;
  }

  const Dim3& grid_;
  const Field& field_;
};

}  // namespace

Image draw_surface(const Dim3& grid, const Field& field, std::size_t side) {
  // From this viewpoint no dendrite arm along an axis hides another. No ray is parallel to an axis,
  // so `hit` never divides by 0.
  const double turn = 0.56;
  const double rise = 0.42;
  const Position eye{std::cos(rise) * std::cos(turn), std::cos(rise) * std::sin(turn),
                     std::sin(rise)};
  const Position right{-std::sin(turn), std::cos(turn), 0};
  const Position up{-std::sin(rise) * std::cos(turn), -std::sin(rise) * std::sin(turn),
                    std::cos(rise)};
  const Position light = unit(moved(moved(eye, right, -0.5), up, 0.7));
  const Position halfway = unit(moved(light, eye, 1));

  const Isosurface surface(grid, field);
  const auto width = static_cast<double>(std::ranges::max(grid));
  Position centre{};
  for (std::size_t axis = 0; axis < 3; ++axis) centre[axis] = static_cast<double>(grid[axis]) / 2;
  const Position screen = moved(centre, eye, width);
  return paint(side, side, [&](double x, double y) {
    const Position from = moved(moved(screen, right, (x - 0.5) * width), up, (y - 0.5) * width);
    const std::optional<Position> on = surface.hit(from, moved({}, eye, -1));
    if (!on) return black_to_yellow(0);
    const Position normal = surface.normal(*on);
    const double lit =
        0.3 * std::max(dot(normal, eye), 0.0) + 0.7 * std::max(dot(normal, light), 0.0);
    const double gleam = std::pow(std::max(dot(normal, halfway), 0.0), 40);
    const double nearness = dot(moved(*on, centre, -1), eye) / width;
    return from_oklch(0.33 + 0.47 * lit + 0.14 * gleam + 0.16 * nearness, 0.045 * (1 - gleam), 240);
  });
}

}  // namespace twinkern
