#include "pictures/pictures.hpp"

#include <cmath>

#include "pictures/colours.hpp"
#include "tests/support/program.hpp"

namespace twinkern::test {
namespace {

/// Returns CIE L*. The colour maps are built in another space, so it is an independent measure.
double lightness(const Colour& colour) {
  const auto linear = [&](std::size_t i) {
    const double value = colour[i] / 255.0;
    return value < 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
  };
  const double y = 0.2126 * linear(0) + 0.7152 * linear(1) + 0.0722 * linear(2);
  return y < 0.008856 ? 903.3 * y : 116 * std::cbrt(y) - 16;
}

TEST(ColourMaps, ChangeEvenlyInLightness) {
  for (int i = 1; i < 10; ++i) {
    EXPECT_NEAR(lightness(black_to_yellow((i + 1) / 10.0)) - lightness(black_to_yellow(i / 10.0)),
                9.8, 1.5)
        << i;
    const double away = i / 20.0;
    EXPECT_NEAR(lightness(blue_to_red(0.5 + away)), lightness(blue_to_red(0.5 - away)), 4) << i;
    EXPECT_LT(lightness(blue_to_red(0.55 + away)), lightness(blue_to_red(0.5 + away)) - 4) << i;
  }
  EXPECT_EQ(black_to_yellow(-3), black_to_yellow(0));
  EXPECT_EQ(black_to_yellow(1e300), black_to_yellow(1));
  EXPECT_EQ(from_oklch(0.627955, 0.257683, 29.2339), (Colour{255, 0, 0}));
}

const Colour& pixel(const Image& image, std::size_t column, std::size_t row) {
  return image.pixels.at(row * image.width + column);
}

TEST(Pictures, HaveXToTheRightAndYUpwardsInTrueProportion) {
  const Image plane = draw({.grid = {4, 2, 1}, .fields = {{"f", 1, {0, 0, 0, 1, 2, 0, 0, 0}}}},
                           {View::Kind::slice, 0, 2});
  EXPECT_EQ(pixel(plane, 10, 140), black_to_yellow(1));
  EXPECT_EQ(pixel(plane, 500, 370), black_to_yellow(0.5));
  EXPECT_EQ(pixel(plane, 10, 370), black_to_yellow(0));
  EXPECT_EQ(pixel(plane, 10, 120), (Colour{255, 255, 255}));

  const Image sky =
      draw({.fields = {{"position", 3, {0.5, 0.5, 0, 1e300, 0, 0}}}}, {View::Kind::bodies, -1, 1});
  EXPECT_GT(lightness(pixel(sky, 384, 128)), 50);
  EXPECT_EQ(pixel(sky, 384, 384), black_to_yellow(0));
}

TEST(Pictures, ShowABallAsADisc) {
  Snapshot ball{.grid = {32, 32, 32}, .fields = {{"phi"}, {"c"}}};
  for (int i = 0; i < 32 * 32 * 32; ++i) {
    const std::array<int, 3> at{i % 32, i / 32 % 32, i / 1024};
    const double r = std::hypot(at[0] - 15.5, at[1] - 15.5, at[2] - 15.5);
    ball.fields[0].values.push_back((1 - std::tanh((r - 8) / 2)) / 2);
    ball.fields[1].values.push_back(0);
  }
  const Image image = draw(ball, {View::Kind::crystal, 0, 1});
  ASSERT_EQ(image.width, 1024U);
  for (std::size_t row = 0; row < 512; row += 3) {
    for (std::size_t column = 0; column < 1024; column += 3) {
      const double r =
          std::hypot(static_cast<double>(column % 512) - 255.5, static_cast<double>(row) - 255.5);
      if (std::abs(r - 128) < 3) continue;
      ASSERT_EQ(pixel(image, column, row) != black_to_yellow(0), r < 128) << column << ' ' << row;
    }
  }
}

}  // namespace
}  // namespace twinkern::test
