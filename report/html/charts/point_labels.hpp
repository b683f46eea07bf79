#pragma once

#include "report/html/charts/canvas.hpp"

namespace twinkern::html {

struct Box {
  double left = 0;
  double top = 0;
  double right = 0;
  double bottom = 0;
};

/// Writes names beside the points of a plot, where they cover no marker and no other name.
class PointLabels {
 public:
  explicit PointLabels(const Box& plot) : plot_(plot) {}

  /// Notes a point, in the canvas's coordinates. Points near each other share their name's label.
  void add(const std::string& name, double x, double y);

  /// Gives the number of names for which there was no room.
  std::size_t draw(Canvas& canvas);

 private:
  struct NamedPoint {
    std::string name;
    double x = 0;
    double y = 0;
  };

  void keep_clear(const Box& box) { taken_.push_back(box); }
  [[nodiscard]] bool is_free(const Box& box) const;
  bool place(const NamedPoint& point, double farthest, Canvas& canvas);

  Box plot_;
  std::vector<NamedPoint> points_;
  std::vector<Box> taken_;
};

}  // namespace twinkern::html
