#pragma once

#include "core/timing/statistics.hpp"
#include "report/html/charts/scale.hpp"

// Charts as inline SVG. Each carries its title, legend and colours, so that it can be saved alone.
namespace twinkern::html {

struct Point {
  double x = 0;
  Estimate y{};
  bool hollow = false;
  std::string tip{};
};

struct Series {
  std::string group;  ///< those of one group share a colour
  std::string api;    ///< chooses the marker; "" for a ratio between the APIs
  std::vector<Point> points{};
};

struct Axis {
  std::string title;
  Unit unit = Unit::number;
};

/// A line to read the points against, with its name at its end.
struct Guide {
  std::string label;
  std::vector<std::pair<double, double>> corners;
};

struct PointChart {
  std::string title;
  std::string subtitle;
  Axis x;
  Axis y;
  std::vector<Series> series{};
  bool joined = true;
  std::vector<Guide> guides{};
  std::string below{};  ///< the side that is faster where a ratio is under 1
  std::string above{};
  std::string hollow{};  ///< what a hollow marker means
};

struct Bar {
  std::string label;
  Estimate value;
  std::string text;  ///< the value, as it is written
  std::string api{};
};

struct BarChart {
  std::string title;
  std::string subtitle;
  Axis axis;
  std::vector<Bar> bars{};
};

/// A <figure>; nothing, where there is nothing to draw.
std::string draw(PointChart chart);
std::string draw(BarChart chart);

}  // namespace twinkern::html
