#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "report/html/charts/canvas.hpp"
#include "report/html/markup.hpp"

namespace twinkern::html {
namespace {

constexpr double left = 66;
constexpr double right = Canvas::width - 12;
constexpr double plot_height = 210;
/// With more, markers are small and have no tips.
constexpr std::size_t few_points = 200;

/// CUDA's circle is larger than OpenCL's diamond, and shows around it where the two agree.
std::string marker_path(const std::string& api, double x, double y, double r) {
  if (api == "opencl") {
    return fmt::format("M{:.1f} {:.1f}l{r} {r} -{r} {r} -{r} -{r}z", x, y - r, fmt::arg("r", r));
  }
  r *= api == "cuda" ? 1.25 : 1;
  return fmt::format("M{0:.1f} {1:.1f}a{2} {2} 0 1 0 {3} 0a{2} {2} 0 1 0 -{3} 0z", x - r, y, r,
                     2 * r);
}

/// Groups take the colours of the APIs last.
std::size_t colour_of_group(std::size_t group) {
  return std::array<std::size_t, Canvas::colours>{2, 3, 4, 5, 0, 1, 6}.at(group);
}

std::string marker(const std::string& path, bool hollow, const std::string& tip = "") {
  return element("path",
                 fmt::format(R"(d="{}"{})", path, hollow ? R"( class="paper" fill="#fff")" : ""),
                 tip.empty() ? "" : text_in("title", "", tip));
}

std::string line(const std::string& path, const std::string& api) {
  return fmt::format(R"(<path d="{}" fill="none" stroke-width="1.5"{}/>)", path,
                     api == "opencl" ? R"( stroke-dasharray="5 3")" : "");
}

class Plot {
 public:
  explicit Plot(const PointChart& chart) : chart_(chart), canvas_(chart.title, chart.subtitle) {
    std::set<std::string> seen;
    for (const Series& series : chart.series) {
      if (seen.insert(series.group).second) groups_.push_back(series.group);
      add_unique(apis_, series.api);
      points_ += series.points.size();
      for (const Point& point : series.points) places_.insert(point.x);
    }
  }

  std::string draw() {
    add_legend();
    // Charts side by side then begin at one height, with a line of legend or without.
    const double top = canvas_.top + (cursor_ == 0 || !chart_.above.empty() ? 22 : 6);
    const double foot = top + plot_height;
    const Scale x(values(false), chart_.x.unit, left, right);
    const Scale y(values(true), chart_.y.unit, foot, top);
    for (const Tick& tick : y.ticks()) {
      canvas_.rule(left, y(tick.value), right, y(tick.value));
      canvas_.text(left - 6, y(tick.value) + 4, tick.label, "end");
    }
    canvas_.add(text_in(
        "text",
        fmt::format(R"svg(transform="translate(16 {:.1f}) rotate(-90)" text-anchor="middle")svg",
                    (top + foot) / 2),
        fitted(chart_.y.title + (y.is_log() ? " (log scale)" : ""), plot_height + 50)));
    canvas_.rule(left, foot, right, foot, true);
    if (chart_.y.unit == Unit::ratio) canvas_.rule(left, y(1), right, y(1), true);
    for (const Guide& guide : chart_.guides) add_guide(guide, x, y);
    for (const Series& series : chart_.series) add_series(series, x, y);
    if (!chart_.above.empty()) {
      const std::string key =
          fmt::format("Above 1, {} is faster; below, {}.", chart_.above, chart_.below);
      canvas_.text(Canvas::margin, top - 12, fitted(key, right), "start");
    }
    return canvas_.figure(canvas_.foot_axis(x, chart_.x.title, foot));
  }

 private:
  [[nodiscard]] bool colours_groups() const {
    return groups_ != Strings{""} && groups_.size() <= Canvas::colours;
  }
  /// Lines between points that the legend cannot tell apart would only mislead.
  [[nodiscard]] bool is_joined() const {
    return chart_.joined && groups_.size() <= Canvas::colours;
  }

  [[nodiscard]] std::vector<double> values(bool upright) const {
    std::vector<double> all;
    if (upright && chart_.y.unit == Unit::ratio) all = {0.98, 1.02};
    for (const Series& series : chart_.series) {
      for (const Point& point : series.points) {
        all.push_back(upright ? point.y.low : point.x);
        all.push_back(upright ? point.y.high : point.x);
      }
    }
    for (const Guide& guide : chart_.guides) {
      for (const auto& [x, y] : guide.corners) all.push_back(upright ? y : x);
    }
    return all;
  }

  void add_key(std::size_t colour, const std::string& api, bool hollow, std::string name) {
    name = fitted(name, right - 40);
    const double length = 40 + text_width_px(name);
    if (cursor_ == 0 || cursor_ + length > Canvas::width) {
      cursor_ = Canvas::margin;
      canvas_.top += 16;
    }
    const double y = canvas_.top - 10;
    canvas_.add_coloured(
        colour,
        (is_joined() && !hollow ? line(fmt::format("M{:.1f} {}h22", cursor_, y), api) : "") +
            marker(marker_path(api, cursor_ + 11, y, 3), hollow));
    canvas_.text(cursor_ + 26, y + 4, name, "start", false);
    cursor_ += length;
  }

  void add_legend() {
    constexpr std::size_t grey = Canvas::colours - 1;
    for (std::size_t i = 0; colours_groups() && i < groups_.size(); ++i)
      add_key(colour_of_group(i), "", false, groups_[i].empty() ? "default" : groups_[i]);
    for (const std::string& api : apis_) {
      if (!api.empty())
        add_key(colours_groups() ? grey : colour_of_api(api), api, false, api_title(api));
    }
    const auto has_hollow = [](const Series& series) {
      return std::ranges::any_of(series.points, &Point::hollow);
    };
    if (std::ranges::any_of(chart_.series, has_hollow)) add_key(grey, "", true, chart_.hollow);
    if (groups_.size() > Canvas::colours) {
      canvas_.top += 16;
      canvas_.text(Canvas::margin, canvas_.top - 6,
                   fmt::format("{} series are drawn together; the table has each.", groups_.size()),
                   "start");
    }
  }

  void add_guide(const Guide& guide, const Scale& x, const Scale& y) {
    for (std::size_t i = 1; i < guide.corners.size(); ++i) {
      const auto& [x1, y1] = guide.corners[i - 1];
      const auto& [x2, y2] = guide.corners[i];
      canvas_.rule(x(x1), y(y1), x(x2), y(y2), true);
    }
    const auto& [end_x, end_y] = guide.corners.back();
    canvas_.text(x(end_x) - 2, y(end_y) - 5, guide.label, "end");
  }

  void add_series(const Series& series, const Scale& x, const Scale& y) {
    const bool is_crowded = points_ > few_points;
    std::string path;
    std::string whiskers;
    std::string markers;
    std::array<std::string, 2> crowd;
    auto next = places_.end();
    for (const Point& point : series.points) {
      const double at = x(point.x);
      // A line across sizes that only other series have would claim times that nobody measured.
      const bool follows = next != places_.end() && *next == point.x;
      next = places_.upper_bound(point.x);
      path += fmt::format("{}{:.1f} {:.1f}", follows ? 'L' : 'M', at, y(point.y.median));
      if (y(point.y.low) - y(point.y.high) > 1) {
        whiskers += fmt::format("M{:.1f} {:.1f}V{:.1f}", at, y(point.y.low), y(point.y.high));
        if (!is_crowded)
          whiskers += fmt::format("m-2.5 0h5M{:.1f} {:.1f}h5", at - 2.5, y(point.y.low));
      }
      const std::string shape =
          marker_path(series.api, at, y(point.y.median), is_crowded ? 1.25 : 3);
      if (is_crowded) {
        crowd.at(point.hollow ? 1 : 0) += shape;
      } else {
        markers += marker(shape, point.hollow, point.tip);
      }
    }
    for (const bool hollow : {false, true}) {
      const std::string& shapes = crowd.at(hollow ? 1 : 0);
      if (!shapes.empty()) markers += marker(shapes, hollow);
    }
    if (!whiskers.empty())
      whiskers = fmt::format(R"(<path d="{}" fill="none" opacity="0.6"/>)", whiskers);
    canvas_.add_coloured(
        colours_groups()
            ? colour_of_group(std::ranges::find(groups_, series.group) - groups_.begin())
            : colour_of_api(series.api),
        whiskers + (is_joined() ? line(path, series.api) : "") + markers);
  }

  const PointChart& chart_;
  Canvas canvas_;
  Strings groups_;
  Strings apis_;
  std::set<double> places_;
  std::size_t points_ = 0;
  double cursor_ = 0;
};

}  // namespace

std::string draw(PointChart chart) {
  for (Series& series : chart.series) {
    std::erase_if(series.points, [](const Point& point) {
      return !can_be_drawn(point.y) || !can_be_drawn({point.x});
    });
    std::ranges::stable_sort(series.points, {}, &Point::x);
  }
  std::ranges::stable_sort(chart.series, {}, &Series::api);
  std::erase_if(chart.series, [](const Series& series) { return series.points.empty(); });
  return chart.series.empty() ? "" : Plot(chart).draw();
}

}  // namespace twinkern::html
