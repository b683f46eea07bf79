#pragma once

#include <optional>

#include "core/timing/statistics.hpp"
#include "report/html/charts/scale.hpp"

// Charts are inline SVG. Each carries its title, legend and colours, so that it can be saved alone.
namespace twinkern::html {

struct Point {
  double x = 0;
  Estimate y{};
  bool hollow = false;
  std::string tip{};
};

/// A mark says whose data is drawn. The default one is no contender's, as for a ratio of two.
struct Mark {
  std::string name{};
  std::optional<std::size_t> number{};  ///< This chooses the contender's colour and shape.

  bool operator==(const Mark&) const = default;
  /// Contenders stand in their order, and the marks without a number after them.
  auto operator<=>(const Mark& other) const {
    return std::pair(number.value_or(SIZE_MAX), name) <=>
           std::pair(other.number.value_or(SIZE_MAX), other.name);
  }
};

struct Series {
  std::string group;  ///< This names the setting or run that tells a contender's series apart.
  Mark mark;
  std::vector<Point> points{};
};

struct Axis {
  std::string title;
  Unit unit = Unit::number;
};

/// A guide is a line through these corners, to read the points against.
using Guide = std::vector<std::pair<double, double>>;

struct PointChart {
  std::string title;
  std::string subtitle;
  Axis x;
  Axis y;
  std::vector<Series> series{};
  bool joined = true;
  Guide guide{};
  std::string below{};  ///< This names the side that is faster where a ratio is under 1.
  std::string above{};
  std::string hollow{};  ///< The legend gives this as the meaning of a hollow marker.
  /// Contenders keep their colours, and groups get shapes. Otherwise groups take the colours.
  bool colours_contenders = false;
  /// Each group's name stands beside its points, in a taller plot, and not in the legend.
  bool names_points = false;
};

struct Bar {
  std::string label;
  Estimate value;
  std::string text;  ///< This is the value as a reader sees it.
  Mark mark{};
};

struct BarChart {
  std::string title;
  std::string subtitle;
  Axis axis;
  std::vector<Bar> bars{};
};

/// Each of these gives a <figure>, or "" where there is nothing to draw.
std::string draw(PointChart chart);
std::string draw(BarChart chart);

}  // namespace twinkern::html
