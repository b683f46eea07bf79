#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "report/html/charts/canvas.hpp"
#include "report/html/markup.hpp"

namespace twinkern::html {
namespace {

constexpr std::size_t most_bars = 24;
constexpr double pitch = 34;

}  // namespace

std::string draw(BarChart chart) {
  std::erase_if(chart.bars, [](const Bar& bar) { return !can_be_drawn(bar.value); });
  if (chart.bars.empty()) return "";
  if (chart.bars.size() > most_bars) {
    chart.subtitle += fmt::format(" The first {} of {}.", most_bars, chart.bars.size());
    chart.bars.resize(most_bars);
  }
  const bool is_ratio = chart.axis.unit == Unit::ratio;
  const double base = is_ratio ? 1 : 0;
  std::vector<double> values{base};
  if (is_ratio) values = {0.98, 1.02};
  if (chart.axis.unit == Unit::percent) values = {-1, 1};
  for (const Bar& bar : chart.bars) values.insert(values.end(), {bar.value.low, bar.value.high});

  Canvas canvas(chart.title, chart.subtitle);
  const double right = Canvas::width - Canvas::margin;
  const Scale x(values, chart.axis.unit, Canvas::margin + 6, right - 12);
  double y = canvas.top;
  for (const Bar& bar : chart.bars) {
    const std::string value = with_micro(bar.text);
    canvas.text(Canvas::margin, y + 12, fitted(bar.label, right - 16 - text_width_px(value)),
                "start", false);
    canvas.text(right, y + 12, value, "end");
    const double middle = y + 23;
    const double end = x(bar.value.median);
    canvas.rule(Canvas::margin, middle, right, middle);
    canvas.add_coloured(
        colour_of(bar.mark),
        fmt::format(R"(<rect x="{:.1f}" y="{}" width="{:.1f}" height="12" stroke="none" )"
                    R"(opacity="0.4"/><circle cx="{:.1f}" cy="{}" r="2.5"/>)"
                    R"(<path d="M{:.1f} {}v8m0 -4H{:.1f}m0 -4v8" fill="none"/>)",
                    std::min(end, x(base)), middle - 6, std::abs(end - x(base)), end, middle,
                    x(bar.value.low), middle - 4, x(bar.value.high)));
    canvas.rule(x(base), middle - 8, x(base), middle + 8, true);
    y += pitch;
  }
  canvas.rule(Canvas::margin, y + 4, right, y + 4, true);
  return canvas.figure(canvas.foot_axis(x, chart.axis.title, y + 4));
}

}  // namespace twinkern::html
