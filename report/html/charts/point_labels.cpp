#include "report/html/charts/point_labels.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/util/group_by.hpp"
#include "report/html/markup.hpp"

namespace twinkern::html {
namespace {

constexpr double marker_radius = 4;
constexpr double label_height = 11;
constexpr double label_font_size = 9.5;
/// A point this near to a labelled one of its name needs no label of its own.
constexpr double shared_label_reach = 36;

}  // namespace

void PointLabels::add(const std::string& name, double x, double y) {
  // Thousands of cases fall on a few places, and each place needs to be known only once.
  const bool is_known = std::ranges::any_of(points_, [&](const NamedPoint& point) {
    return std::abs(point.x - x) < 2 && std::abs(point.y - y) < 2 && point.name == name;
  });
  if (is_known) return;
  points_.push_back({name, x, y});
  keep_clear({x - marker_radius, y - marker_radius, x + marker_radius, y + marker_radius});
}

bool PointLabels::is_free(const Box& box) const {
  return box.left >= plot_.left && box.right <= plot_.right && box.top >= plot_.top &&
         box.bottom <= plot_.bottom && std::ranges::none_of(taken_, [&](const Box& other) {
           return box.left < other.right && other.left < box.right && box.top < other.bottom &&
                  other.top < box.bottom;
         });
}

/// Tries places on ever wider circles around the point, and draws a line from it to the label.
bool PointLabels::place(const NamedPoint& point, double farthest, Canvas& canvas) {
  const std::string name = fitted(point.name, 190);
  const double width = text_width_px(name) * label_font_size / 11;
  for (double distance = 10; distance <= farthest; distance += 8) {
    for (const int sixteenths : {0, 8, 1, -1, 7, 9, 2, -2, 6, 10, 3, -3, 5, 11}) {
      const double angle = std::numbers::pi * sixteenths / 8;
      const double x = point.x + distance * std::cos(angle);
      const double y = point.y + distance * std::sin(angle);
      const bool is_right = x > point.x;
      const double start = is_right ? x : x - width;
      const Box box{start - 1, y - label_height / 2, start + width + 1, y + label_height / 2};
      if (!is_free(box)) continue;
      keep_clear(box);
      // Later labels must not lie on the line either.
      for (double along = 8; along < distance; along += 4) {
        const double on_x = point.x + along * std::cos(angle);
        const double on_y = point.y + along * std::sin(angle);
        keep_clear({on_x, on_y, on_x + 0.1, on_y + 0.1});
      }
      canvas.add(fmt::format(
          R"(<path d="M{:.1f} {:.1f}L{:.1f} {:.1f}" class="axis" stroke="#59636e" stroke-width="0.5"/>)",
          point.x, point.y, x, y));
      canvas.add(text_in("text",
                         fmt::format(R"(class="name" x="{:.1f}" y="{:.1f}" font-size="{}"{})",
                                     x + (is_right ? 1 : -1), y + 3.3, label_font_size,
                                     is_right ? "" : R"( text-anchor="end")"),
                         name));
      return true;
    }
  }
  return false;
}

std::size_t PointLabels::draw(Canvas& canvas) {
  std::ranges::stable_sort(points_, {}, &NamedPoint::y);
  const auto groups = group_by(points_, &NamedPoint::name);
  std::vector<std::vector<NamedPoint>> labelled(groups.size());
  // Every name gets one label before any name gets a second, and near places go before far ones.
  for (const double farthest : {20.0, 60.0, 160.0}) {
    for (std::size_t i = 0; i < groups.size(); ++i) {
      for (const NamedPoint& point : groups[i]) {
        if (labelled[i].empty() && place(point, farthest, canvas)) labelled[i].push_back(point);
      }
    }
  }
  for (std::size_t i = 0; i < groups.size(); ++i) {
    for (const NamedPoint& point : groups[i]) {
      const bool is_served = std::ranges::any_of(labelled[i], [&](const NamedPoint& other) {
        return std::hypot(other.x - point.x, other.y - point.y) < shared_label_reach;
      });
      if (!is_served && place(point, 36, canvas)) labelled[i].push_back(point);
    }
  }
  return std::ranges::count_if(labelled, [](const auto& points) { return points.empty(); });
}

}  // namespace twinkern::html
