#include <gmock/gmock.h>

#include <random>

#include "pair_file/verify/rounding_rule.hpp"

namespace twinkern::pair {
namespace {

// A real race would make this test depend on chance, so the reruns' values are drawn from a seed.
TEST(RacingSides, AreNotVerifiedThoughTheirFirstRerunsRepeat) {
  const Arg arg;
  Slot slot;
  slot.arg = &arg;
  const auto values_of = [&](double value) {
    Array array = Array::of_size(Number::f32, 1);
    array.set(0, value);
    return Values(std::make_shared<Array>(array), slot);
  };
  std::mt19937 random(1);
  const auto racing = [&](double judged) {
    Operand operand{"a side", values_of(judged)};
    operand.rerun = [&, judged, plain_runs = 0](const Variation& variation) mutable {
      const bool repeats = !variation.disturbance && !variation.rounding && ++plain_runs == 1;
      return std::optional(values_of(repeats ? judged : 80.0 + static_cast<double>(random() % 47)));
    };
    return operand;
  };
  const Operands operands{racing(100), racing(110)};
  Differences differences{{.index = 0, .error = 10, .size = 110, .ulp = 0x1p-17}};
  EXPECT_THAT(
      allow_for_rounding(differences, operands, Number::f32, {.all = 1, .unequal = 1}, Stopwatch())
          .inconclusive,
      testing::HasSubstr("changes from one run of a side to the next"));
}

}  // namespace
}  // namespace twinkern::pair
