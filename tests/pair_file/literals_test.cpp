#include <fmt/core.h>
#include <gmock/gmock.h>

#include <bit>
#include <cmath>

#include "core/util/random.hpp"
#include "pair_file/read/expression.hpp"

namespace twinkern::pair {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(PairLiterals, PickKeepsEveryBitOfThousandsOfItems) {
  std::string whole = "pick(pass";
  std::string real = "pick(i";
  const auto real_at = [](std::uint64_t i) {
    return std::bit_cast<double>(random_bits(2, i) >> 2U);
  };
  for (std::uint64_t i = 0; i < 3000; ++i) {
    whole += fmt::format(", {}", random_bits(1, i));
    real += fmt::format(", {}", real_at(i));
  }
  const auto of_index = Expression{real + ')', ""}.of_index({}, Number::f64);
  for (std::uint64_t i = 0; i < 3000; i += 37) {
    EXPECT_EQ((Expression{whole + ')', ""}.value({{"pass", i}}, Number::u64)), random_bits(1, i));
    EXPECT_EQ(of_index(i), real_at(i));
  }
}

TEST(PairLiterals, PickNestsAndRefusesOnlyAMissingItemThatCounts) {
  const auto value = [](const std::string& text) {
    return Expression{text, "f:1"}.value({{"n", 3}}, Number::i32);
  };
  EXPECT_EQ(value("2 * pick(n / 2, 5, max(n, pick(0, 7)), 9) + 1"), 15);
  EXPECT_EQ(value("n < 2 ? pick(n, 4, 5) : 6"), 6);
  EXPECT_THAT(
      [&] { value("1 + pick(n, 4, 5)"); },
      ThrowsMessage<InputError>(HasSubstr("has the items 0 to 1, and is asked for item 3")));
  for (const std::string text : {"pick(0)", "pick(0, 1", "pick(0.5, 1)", "pick(-1, 1)", "pick(0, )",
                                 "max(1, pick(n, 4))", "pick(n, 4) > 1"})
    EXPECT_THROW(value(text), InputError) << text;
}

TEST(PairLiterals, ALiteralIsRoundedOnceToItsType) {
  const auto argument = [](const std::string& text, Number type) {
    return Expression{text, ""}.argument({}, type);
  };
  // Through a double, this one would round to its neighbour.
  EXPECT_EQ(argument("7.038531e-26", Number::f32), 7.038531e-26F);
  EXPECT_EQ(argument("3.4028235e+38", Number::f32), std::numeric_limits<float>::max());
  EXPECT_EQ(argument("5e-324", Number::f64), std::numeric_limits<double>::denorm_min());
  EXPECT_EQ(argument("-9223372036854775807", Number::i64), INT64_MIN + 1);
  EXPECT_TRUE(std::signbit(argument("-0", Number::f32)));
  EXPECT_EQ(argument("pick(1, 0, -inf)", Number::f32), -INFINITY);
  EXPECT_TRUE(std::isnan(argument("nan", Number::f64)));
  for (const std::string text : {"1e39", "1 / 0"})
    EXPECT_THROW(argument(text, Number::f32), InputError) << text;
}

}  // namespace
}  // namespace twinkern::pair
