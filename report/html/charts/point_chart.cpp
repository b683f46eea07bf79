#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <set>

#include "report/html/charts/point_labels.hpp"
#include "report/html/markup.hpp"

namespace twinkern::html {
namespace {

constexpr double left = 66;
constexpr double right = Canvas::width - 12;
/// With more points than this, markers are small and have no tips, to keep the page small.
constexpr std::size_t few_points = 200;

constexpr std::array<std::size_t, 7> group_colours{2, 3, 4, 5, 0, 1, Canvas::grey};

/// A shape chooses a marker and a line's dashes. Without one, they are a small circle and solid.
using Shape = std::optional<std::size_t>;
constexpr std::size_t shapes = group_colours.size();

std::string polygon_path(double x, double y, double r, int corners, double turns) {
  std::string path;
  for (int i = 0; i < corners; ++i) {
    const double angle = 2 * std::numbers::pi * (turns + static_cast<double>(i) / corners);
    path += fmt::format("{}{:.1f} {:.1f}", i == 0 ? 'M' : 'L', x + r * std::sin(angle),
                        y - r * std::cos(angle));
  }
  return path + 'z';
}

/// The first shape's circle is larger than the second's diamond, to show where the two coincide.
std::string marker_path(Shape shape, double x, double y, double r) {
  const std::size_t kind = shape.value_or(0) % shapes;
  if (kind == 1)
    return fmt::format("M{:.1f} {:.1f}l{r} {r} -{r} {r} -{r} -{r}z", x, y - r, fmt::arg("r", r));
  if (kind == 2) return polygon_path(x, y, 1.2 * r, 4, 0.125);
  constexpr std::array triangle_turns{0.0, 0.5, 0.25, 0.75};
  if (kind > 2) return polygon_path(x, y, 1.25 * r, 3, triangle_turns.at(kind - 3));
  r *= shape ? 1.25 : 1;
  return fmt::format("M{0:.1f} {1:.1f}a{2} {2} 0 1 0 {3} 0a{2} {2} 0 1 0 -{3} 0z", x - r, y, r,
                     2 * r);
}

std::string marker(const std::string& path, bool hollow, const std::string& tip = "") {
  return element("path",
                 fmt::format(R"(d="{}"{})", path, hollow ? R"( class="paper" fill="#fff")" : ""),
                 tip.empty() ? "" : text_in("title", "", tip));
}

std::string line(const std::string& path, Shape shape) {
  constexpr std::array<std::string_view, 4> dashes{"", "5 3", "1.5 2.5", "7 2 1.5 2"};
  const std::string_view dash = dashes.at(shape.value_or(0) % dashes.size());
  return fmt::format(R"(<path d="{}" fill="none" stroke-width="1.5"{}/>)", path,
                     dash.empty() ? "" : fmt::format(R"( stroke-dasharray="{}")", dash));
}

struct Pen {
  std::size_t colour = Canvas::grey;
  Shape shape{};
};

class Plot {
 public:
  explicit Plot(const PointChart& chart) : chart_(chart), canvas_(chart.title, chart.subtitle) {
    std::set<std::string> seen;
    for (const Series& series : chart.series) {
      if (seen.insert(series.group).second) groups_.push_back(series.group);
      if (!series.mark.name.empty()) marks_.insert(series.mark);
      points_ += series.points.size();
      for (const Point& point : series.points) places_.insert(point.x);
    }
  }

  std::string draw() {
    add_legend();
    // Charts side by side then begin at one height, with a line of legend or without.
    const double top = canvas_.top + (cursor_ == 0 || !chart_.above.empty() ? 22 : 6);
    const double plot_height = chart_.names_points ? 320 : 210;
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
    add_guide(x, y);
    const std::size_t unnamed = chart_.names_points ? add_names({left, top, right, foot}, x, y) : 0;
    for (const Series& series : chart_.series) add_series(series, x, y);
    if (!chart_.above.empty()) {
      const std::string key =
          fmt::format("Above 1, {} is faster; below, {}.", chart_.above, chart_.below);
      canvas_.text(Canvas::margin, top - 12, fitted(key, right), "start");
    }
    const double end = canvas_.foot_axis(x, chart_.x.title, foot);
    if (unnamed == 0) return canvas_.figure(end);
    canvas_.text(Canvas::margin, end + 8,
                 fmt::format("There is no room for {} of the {} names.", unnamed, groups_.size()),
                 "start");
    return canvas_.figure(end + 16);
  }

 private:
  [[nodiscard]] bool names_groups() const {
    return !chart_.names_points && groups_ != Strings{""} && groups_.size() <= shapes;
  }
  [[nodiscard]] Pen group_pen(std::size_t group) const {
    return chart_.colours_contenders ? Pen{Canvas::grey, group} : Pen{group_colours.at(group)};
  }
  [[nodiscard]] Pen contender_pen(const Mark& mark) const {
    if (!names_groups()) return {colour_of(mark), mark.number};
    return chart_.colours_contenders ? Pen{colour_of(mark)} : Pen{Canvas::grey, mark.number};
  }
  [[nodiscard]] Pen pen_of(const Series& series) const {
    const Pen own = contender_pen(series.mark);
    if (!names_groups()) return own;
    const Pen group = group_pen(std::ranges::find(groups_, series.group) - groups_.begin());
    return chart_.colours_contenders ? Pen{own.colour, group.shape} : Pen{group.colour, own.shape};
  }
  /// Lines between points that the legend cannot tell apart would only mislead.
  [[nodiscard]] bool is_joined() const { return chart_.joined && groups_.size() <= shapes; }

  [[nodiscard]] std::vector<double> values(bool upright) const {
    std::vector<double> all;
    if (upright && chart_.y.unit == Unit::ratio) all = {0.98, 1.02};
    for (const Series& series : chart_.series) {
      for (const Point& point : series.points) {
        all.push_back(upright ? point.y.low : point.x);
        all.push_back(upright ? point.y.high : point.x);
      }
    }
    for (const auto& [x, y] : chart_.guide) all.push_back(upright ? y : x);
    return all;
  }

  void add_key(const Pen& pen, bool hollow, std::string name) {
    name = fitted(name, right - 40);
    const double length = 40 + text_width_px(name);
    if (cursor_ == 0 || cursor_ + length > Canvas::width) {
      cursor_ = Canvas::margin;
      canvas_.top += 16;
    }
    const double y = canvas_.top - 10;
    canvas_.add_coloured(
        pen.colour,
        (is_joined() && !hollow ? line(fmt::format("M{:.1f} {}h22", cursor_, y), pen.shape) : "") +
            marker(marker_path(pen.shape, cursor_ + 11, y, 3), hollow));
    canvas_.text(cursor_ + 26, y + 4, name, "start", false);
    cursor_ += length;
  }

  void add_legend() {
    for (std::size_t i = 0; names_groups() && i < groups_.size(); ++i)
      add_key(group_pen(i), false, groups_[i].empty() ? "default" : groups_[i]);
    // The keys of colours begin a line of their own, apart from those of shapes.
    if (chart_.colours_contenders) cursor_ = 0;
    for (const Mark& mark : marks_) add_key(contender_pen(mark), false, mark.name);
    const auto has_hollow = [](const Series& series) {
      return std::ranges::any_of(series.points, &Point::hollow);
    };
    if (std::ranges::any_of(chart_.series, has_hollow)) add_key({}, true, chart_.hollow);
    if (groups_.size() > shapes && !chart_.names_points) {
      canvas_.top += 16;
      canvas_.text(Canvas::margin, canvas_.top - 6,
                   fmt::format("{} series are drawn together.", groups_.size()), "start");
    }
  }

  void add_guide(const Scale& x, const Scale& y) {
    for (std::size_t i = 1; i < chart_.guide.size(); ++i) {
      const auto& [x1, y1] = chart_.guide[i - 1];
      const auto& [x2, y2] = chart_.guide[i];
      canvas_.rule(x(x1), y(y1), x(x2), y(y2), true);
    }
  }

  std::size_t add_names(const Box& plot, const Scale& x, const Scale& y) {
    PointLabels labels(plot);
    for (const Series& series : chart_.series) {
      for (const Point& point : series.points)
        labels.add(series.group, x(point.x), y(point.y.median));
    }
    return labels.draw(canvas_);
  }

  void add_series(const Series& series, const Scale& x, const Scale& y) {
    const bool is_crowded = points_ > few_points;
    const Pen pen = pen_of(series);
    std::string path;
    std::string whiskers;
    std::string markers;
    std::array<std::string, 2> merged_markers;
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
          marker_path(pen.shape, at, y(point.y.median), is_crowded ? 1.25 : 3);
      if (is_crowded) {
        merged_markers.at(point.hollow ? 1 : 0) += shape;
      } else {
        markers += marker(shape, point.hollow, point.tip);
      }
    }
    for (const bool hollow : {false, true}) {
      const std::string& merged = merged_markers.at(hollow ? 1 : 0);
      if (!merged.empty()) markers += marker(merged, hollow);
    }
    if (!whiskers.empty())
      whiskers = fmt::format(R"(<path d="{}" fill="none" opacity="0.6"/>)", whiskers);
    canvas_.add_coloured(pen.colour,
                         whiskers + (is_joined() ? line(path, pen.shape) : "") + markers);
  }

  const PointChart& chart_;
  Canvas canvas_;
  Strings groups_;
  std::set<Mark> marks_;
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
  std::ranges::stable_sort(chart.series, {}, &Series::mark);
  std::erase_if(chart.series, [](const Series& series) { return series.points.empty(); });
  return chart.series.empty() ? "" : Plot(chart).draw();
}

}  // namespace twinkern::html
