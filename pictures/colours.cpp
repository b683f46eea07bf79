#include "pictures/colours.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace twinkern {

namespace {

constexpr std::size_t shades = 1024;
using Shades = std::array<Colour, shades + 1>;

std::uint8_t to_srgb(double linear) {
  const double light = std::clamp(linear, 0.0, 1.0);
  return std::lround(
      255 * (light < 0.0031308 ? 12.92 * light : 1.055 * std::pow(light, 1 / 2.4) - 0.055));
}

Shades shades_of(Colour (*map)(double)) {
  Shades all{};
  for (std::size_t i = 0; i <= shades; ++i) all[i] = map(static_cast<double>(i) / shades);
  return all;
}

Colour pick(const Shades& all, double share) {
  return all[share > 0 ? std::lround(std::min(share, 1.0) * shades) : 0];
}

}  // namespace

Colour from_oklch(double lightness, double chroma, double hue) {
  const double a = chroma * std::cos(hue * std::numbers::pi / 180);
  const double b = chroma * std::sin(hue * std::numbers::pi / 180);
  const auto cube = [](double x) { return x * x * x; };
  const double l = cube(lightness + 0.3963377774 * a + 0.2158037573 * b);
  const double m = cube(lightness - 0.1055613458 * a - 0.0638541728 * b);
  const double s = cube(lightness - 0.0894841775 * a - 1.2914855480 * b);
  return {to_srgb(4.0767416621 * l - 3.3077115913 * m + 0.2309699292 * s),
          to_srgb(-1.2684380046 * l + 2.6097574011 * m - 0.3413193965 * s),
          to_srgb(-0.0041960863 * l - 0.7034186147 * m + 1.7076147010 * s)};
}

Colour black_to_yellow(double share) {
  static const Shades all = shades_of([](double t) {
    return from_oklch(0.14 + 0.83 * t, 0.03 + 0.04 * t + 0.125 * std::sin(std::numbers::pi * t),
                      275 + 190 * t);
  });
  return pick(all, share);
}

Colour blue_to_red(double share) {
  static const Shades all = shades_of([](double t) {
    const double away = std::abs(2 * t - 1);
    return from_oklch(0.97 - 0.57 * away, 0.15 * std::sin(1.9 * away),
                      t < 0.5 ? 235 + 27 * away : 50 - 28 * away);
  });
  return pick(all, share);
}

}  // namespace twinkern
