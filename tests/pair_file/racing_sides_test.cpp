#include <gmock/gmock.h>

#include <random>

#include "pair_file/verify/reordering.hpp"
#include "pair_file/verify/rounding_rule.hpp"

namespace twinkern::pair {
namespace {

using testing::HasSubstr;

// A real race would make these tests depend on chance, so the reruns' values are drawn from a seed.
class RacingSides : public testing::Test {
 protected:
  using Rerun = std::function<double(double judged, const Variation&)>;

  /// Makes two sides that give one f32 value each.
  Operands sides_of(double first, double second, const Rerun& rerun) {
    const auto side = [&](double judged) {
      Operand operand{"a side", values_of(judged)};
      operand.rerun = [this, judged, rerun](const Variation& variation) {
        return std::optional(values_of(rerun(judged, variation)));
      };
      return operand;
    };
    return {side(first), side(second)};
  }

  static Differences difference_of(double first, double second) {
    return {{.index = 0,
             .error = second - first,
             .size = second,
             .ulp = static_cast<double>(ulp_of(Number::f32, second))}};
  }

  /// Judges two sides, and gives the doubt about their pass.
  std::string doubt_of(double first, double second, const Rerun& rerun) {
    Differences differences = difference_of(first, second);
    const RoundingFinding finding =
        allow_for_rounding(differences, sides_of(first, second, rerun), Number::f32,
                           {.all = 1, .unequal = 1}, Stopwatch());
    EXPECT_TRUE(differences[0].passes());
    return finding.inconclusive;
  }

  /// Switched rounding moves a sum of millions of terms by half of its value.
  Rerun long_sum_that_drifts_by(unsigned most) {
    return [this, most](double judged, const Variation& variation) {
      if (variation.rounding) return judged * (*variation.rounding == Rounding::up ? 1.5 : 0.5);
      return judged + drawn_below(2 * most) - most;
    };
  }

  double drawn_below(unsigned end) { return static_cast<double>(random_() % end); }

 private:
  Values values_of(double value) {
    slot_.arg = &arg_;
    Array array = Array::of_size(Number::f32, 1);
    array.set(0, value);
    return {std::make_shared<Array>(array), slot_};
  }

  Arg arg_;
  Slot slot_;
  std::mt19937 random_{1};
};

TEST_F(RacingSides, AreNotVerifiedThoughTheirFirstRerunsRepeat) {
  const auto rerun = [this, plain_runs = 0](double judged, const Variation& variation) mutable {
    const bool repeats = !variation.disturbance && !variation.rounding && ++plain_runs == 1;
    return repeats ? judged : 80 + drawn_below(47);
  };
  EXPECT_THAT(doubt_of(100, 110, rerun), HasSubstr("changes from one run of a side to the next"));
}

TEST_F(RacingSides, AreNotVerifiedThoughRoundingCouldMoveTheirLongSumFurther) {
  EXPECT_THAT(doubt_of(4e6, 4.1e6, long_sum_that_drifts_by(80000)),
              HasSubstr("changes from one run of a side to the next"));
}

TEST_F(RacingSides, AreNotVerifiedWhereASmallDriftExcusesALargerError) {
  EXPECT_THAT(doubt_of(4e6, 4.012e6, long_sum_that_drifts_by(5000)),
              HasSubstr("changes from one run of a side to the next"));
}

TEST_F(RacingSides, AreSeenToChangeThoughTheirFirstRerunsRepeat) {
  const auto changes_after = [this](int repeats) {
    const auto rerun = [repeats, runs = 0](double judged, const Variation& /*variation*/) mutable {
      return ++runs <= repeats ? judged : judged + 1;
    };
    return changes_between_runs(difference_of(100, 110), sides_of(100, 110, rerun));
  };
  EXPECT_TRUE(changes_after(3));
  EXPECT_FALSE(changes_after(1000));
}

TEST_F(RacingSides, AreToldFromALongAtomicSumWhoseErrorsAddUpAtRandom) {
  EXPECT_EQ(doubt_of(4e6, 4e6 + 600, long_sum_that_drifts_by(800)), "");
}

}  // namespace
}  // namespace twinkern::pair
