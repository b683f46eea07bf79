#pragma once

#include "report/html/charts/chart.hpp"

namespace twinkern::html {

/// Every chart is drawn on a canvas. Colours are attributes, which a saved chart keeps and the
/// page's style sheet replaces in the dark.
class Canvas {
 public:
  static constexpr double width = 480;
  static constexpr double margin = 8;
  static constexpr std::size_t grey = 6;

  Canvas(const std::string& title, const std::string& subtitle);

  /// This is the height at which the free space under the titles begins.
  double top = 0;

  void add(const std::string& markup) { body_ += markup; }
  /// `anchor` is start, middle or end.
  void text(double x, double y, const std::string& words, const char* anchor, bool quiet = true);
  void rule(double x1, double y1, double x2, double y2, bool strong = false);
  /// Adds markup in the colour with that place in the palette.
  void add_coloured(std::size_t colour, const std::string& markup);
  /// Draws the ticks and title of an axis along the plot's foot. Gives the height where they end.
  double foot_axis(const Scale& scale, const std::string& title, double foot);

  [[nodiscard]] std::string figure(double height) const;

 private:
  std::string title_;
  std::string body_;
};

/// Gives the contender's place in the palette. Twelve differ, and further ones repeat them.
std::size_t colour_of(const Mark& mark);

/// Estimates the text's width in the charts' font, which cannot be measured without a browser.
double text_width_px(const std::string& text);
/// Cuts the text off with an ellipsis where it is wider than `most_px`.
std::string fitted(std::string text, double most_px);

/// Refuses values that are huge or NaN, which is how a null in a result file is read.
bool can_be_drawn(const Estimate& value);

}  // namespace twinkern::html
