#include "report/html/charts/canvas.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>

#include "report/html/markup.hpp"

namespace twinkern::html {
namespace {

constexpr double room = Canvas::width - 2 * Canvas::margin;

/// Breaks the text between words, and cuts it off after six lines.
Strings wrapped_lines(const std::string& text, double most_px) {
  Strings lines;
  for (const std::string& word : split(text, ' ')) {
    if (lines.empty() || (lines.size() < 6 && text_width_px(lines.back() + word) > most_px - 7)) {
      lines.push_back(word);
    } else {
      lines.back() += ' ' + word;
    }
  }
  for (std::string& line : lines) line = fitted(line, most_px);
  return lines;
}

}  // namespace

Canvas::Canvas(const std::string& title, const std::string& subtitle) : top(4), title_(title) {
  for (const std::string& line : wrapped_lines(title, room * 0.78)) {
    top += 17;
    add(text_in("text",
                fmt::format(R"(x="{}" y="{}" font-size="13" font-weight="bold")", margin, top),
                line));
  }
  for (const std::string& line : wrapped_lines(subtitle, room))
    text(margin, top += 15, line, "start");
  top += 8;
}

void Canvas::text(double x, double y, const std::string& words, const char* anchor, bool quiet) {
  add(text_in("text",
              fmt::format(R"(x="{:.1f}" y="{:.1f}" text-anchor="{}"{})", x, y, anchor,
                          quiet ? R"( class="dim" fill="#59636e")" : ""),
              words));
}

void Canvas::rule(double x1, double y1, double x2, double y2, bool strong) {
  add(fmt::format(
      R"(<path d="M{:.1f} {:.1f}L{:.1f} {:.1f}" {}/>)", x1, y1, x2, y2,
      strong ? R"(class="axis" stroke="#59636e")" : R"(class="grid" stroke="#e4e8ec")"));
}

void Canvas::add_coloured(std::size_t colour, const std::string& markup) {
  // The first seven follow Okabe and Ito's, which the colour-blind can tell apart. page.css holds
  // the same colours for badges, and lighter ones for the dark.
  constexpr std::array palette{"#0072b2", "#d55e00", "#6f4fb0", "#009e73", "#b8860b",
                               "#cc79a7", "#6b7785", "#8c564b", "#00a3c4", "#6b8e00",
                               "#26308b", "#b0179b", "#24292f", "#c1272d"};
  add(element("g",
              fmt::format(R"(class="c{}" color="{}" fill="currentColor" stroke="currentColor")",
                          colour, palette.at(colour)),
              markup));
}

double Canvas::foot_axis(const Scale& scale, const std::string& title, double foot) {
  for (const Tick& tick : scale.ticks()) {
    rule(scale(tick.value), foot, scale(tick.value), foot + 4, true);
    text(scale(tick.value), foot + 16, tick.label, "middle");
  }
  text(width / 2 + 20, foot + 33,
       fitted(title, room - 120) + (scale.is_log() ? " (log scale)" : ""), "middle", false);
  return foot + 41;
}

std::string Canvas::figure(double height) const {
  return fmt::format(
      R"(<figure><svg class="chart" viewBox="0 0 {0} {1:.0f}" width="{0}" height="{1:.0f}" )"
      R"(role="img" aria-label="{2}" font-family="Helvetica, Arial, sans-serif" font-size="11" )"
      R"(fill="#1f2328"><rect class="paper" width="{0}" height="{1:.0f}" fill="#fff"/>{3})"
      "</svg></figure>\n",
      width, height, escape(title_), body_);
}

std::size_t colour_of(const Mark& mark) {
  // Purple and grey belong to no contender, since they stand for ratios and for verdicts.
  constexpr std::array<std::size_t, 12> of_contenders{0, 1, 3, 4, 5, 7, 8, 9, 10, 11, 12, 13};
  return mark.number ? of_contenders.at(*mark.number % of_contenders.size()) : 2;
}

double text_width_px(const std::string& text) {
  return 5.8 * static_cast<double>(display_width(text));
}

std::string fitted(std::string text, double most_px) {
  if (text_width_px(text) <= most_px) return text;
  text.resize(std::min<std::size_t>(text.size(), 400));
  do {
    while (text.size() > 1 && (static_cast<unsigned char>(text.back()) & 0xC0U) == 0x80U)
      text.pop_back();
    text.pop_back();
  } while (!text.empty() && text_width_px(text) > most_px - 7);
  return text + "…";
}

bool can_be_drawn(const Estimate& value) {
  constexpr double most = 1e100;
  return std::abs(value.low) < most && std::abs(value.median) < most && std::abs(value.high) < most;
}

}  // namespace twinkern::html
