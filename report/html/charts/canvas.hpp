#pragma once

#include "report/html/charts/chart.hpp"

namespace twinkern::html {

/// What every chart is drawn with. Colours are attributes, which a saved chart keeps and the page's
/// style sheet replaces in the dark.
class Canvas {
 public:
  static constexpr double width = 480;
  static constexpr double margin = 8;
  static constexpr std::size_t colours = 7;

  Canvas(const std::string& title, const std::string& subtitle);

  /// Where the next thing can begin.
  double top = 0;

  void add(const std::string& markup) { body_ += markup; }
  /// `anchor` is start, middle or end.
  void text(double x, double y, const std::string& words, const char* anchor, bool quiet = true);
  void rule(double x1, double y1, double x2, double y2, bool strong = false);
  /// Draws in one of the colours.
  void add_coloured(std::size_t colour, const std::string& markup);
  /// The ticks and title of an axis along the foot of the plot. Gives where they end.
  double foot_axis(const Scale& scale, const std::string& title, double foot);

  [[nodiscard]] std::string figure(double height) const;

 private:
  std::string title_;
  std::string body_;
};

/// CUDA's, OpenCL's, or one for what is about both.
std::size_t colour_of_api(const std::string& api);

/// Estimated, for the font of the charts.
double text_width_px(const std::string& text);
/// Cut off with an ellipsis, where it is wider.
std::string fitted(std::string text, double most_px);

/// JSON has no NaN, but a null reads as one.
bool can_be_drawn(const Estimate& value);

}  // namespace twinkern::html
