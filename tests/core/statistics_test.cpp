#include "core/timing/statistics.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "core/timing/placements.hpp"
#include "core/timing/rounds.hpp"
#include "core/verify/verification.hpp"

namespace twinkern::test {
namespace {

TEST(Statistics, TheIntervalOfAMedianComesFromTheBinomialRanks) {
  const Estimate ten = estimate_median({10, 9, 8, 7, 6, 5, 4, 3, 2, 1});
  EXPECT_EQ(std::tuple(ten.low, ten.median, ten.high), std::tuple(2, 5.5, 9));
  std::vector<double> values;
  for (int i = 1; i <= 100; ++i) values.push_back(i);
  const Estimate hundred = estimate_median(values);
  EXPECT_EQ(std::pair(hundred.low, hundred.high), std::pair(40.0, 61.0));
}

TEST(Statistics, PairingCancelsDriftThatBothShare) {
  const Estimate ratio = paired_ratio({2, 4, 8, 16, 32, 64}, {1, 2, 4, 8, 16, 32});
  EXPECT_DOUBLE_EQ(ratio.low, 2);
  EXPECT_DOUBLE_EQ(ratio.high, 2);
}

TEST(Statistics, VerdictsFollowTheWholeInterval) {
  EXPECT_EQ(judge({0.99, 0.98, 0.994}), Verdict::faster);
  EXPECT_EQ(judge({1.007, 1.006, 1.008}), Verdict::slower);
  EXPECT_EQ(judge({1.004, 1.002, 1.009}), Verdict::same);
  EXPECT_EQ(judge({0.99, 0.98, 0.996}), Verdict::unclear);
  EXPECT_EQ(judge({1, 0.989, 1.001}), Verdict::unclear);
}

TEST(Statistics, TheGeometricMeanHasStudentsInterval) {
  const Estimate estimate = estimate_geometric_mean({std::exp(1), std::exp(2), std::exp(3)});
  EXPECT_NEAR(std::log(estimate.median), 2, 1e-12);
  EXPECT_NEAR(std::log(estimate.high), 2 + 6.964557 / std::sqrt(3), 1e-6);
  EXPECT_NEAR(estimate_mean({1, 2, 3}).high, 2 + 4.302653 / std::sqrt(3), 1e-6);
}

TEST(Statistics, ValuesThatDriftCountAsFewer) {
  std::vector<double> drifting;
  std::vector<double> mixed;
  for (int i = 0; i < 100; ++i) {
    drifting.push_back(i < 40 ? 1 : 1.02);
    mixed.push_back(i % 5 < 2 ? 1 : 1.02);
  }
  EXPECT_NEAR(reach_of(estimate_geometric_mean(mixed)), 0.0020, 1e-4);
  EXPECT_NEAR(reach_of(estimate_geometric_mean(drifting)), 0.0136, 1e-4);
}

/// Each placement is steady, in the fast or the slow state that an H100's contexts fall into.
Timing placed(const std::string& states, double scale = 1) {
  std::vector<std::vector<double>> samples;
  for (const char state : states) samples.emplace_back(3, scale * (state == 'f' ? 6.0 : 6.6));
  return combine_placements(samples);
}

TEST(Placements, TheirSpreadIsInTheIntervalAndLuckIsNoVerdict) {
  const Timing time = placed("ffffssssss");
  EXPECT_NEAR(time.median_s, 6 * std::pow(1.1, 0.6), 1e-12);
  EXPECT_EQ(time.samples_s.size(), 3U);
  EXPECT_NEAR(time.high_s / time.median_s, 1.0449, 1e-4);
  EXPECT_EQ(judge(timing_ratio(time, placed("sffsfffsff"))), Verdict::unclear);
}

TEST(Placements, CasesThatShareThemStayPrecise) {
  const Estimate ratio = timing_ratio(placed("ffffssssss", 1.02), placed("ffffssssss"));
  EXPECT_NEAR(ratio.low, 1.02 * 0.9975, 1e-9);
  EXPECT_NEAR(ratio.high, 1.02 * 1.0025, 1e-9);
}

TEST(Placements, ARatioIsTheQuotientOfItsTimesWhateverStalls) {
  std::mt19937_64 generator(7);
  std::lognormal_distribution<double> noise(0, 0.3);
  for (const std::size_t placements : {1, 2, 5, 40}) {
    std::array<Timing, 2> times;
    for (Timing& time : times) {
      std::vector samples(placements, std::vector<double>(placements == 1 ? 12 : 3));
      for (std::vector<double>& placement : samples)
        std::ranges::generate(placement, [&] { return noise(generator); });
      time = combine_placements(samples);
      EXPECT_EQ(time.median_s, estimate_median(time.samples_s).median);
    }
    const Estimate ratio = timing_ratio(times[0], times[1]);
    EXPECT_EQ(ratio.median, times[0].median_s / times[1].median_s);
    EXPECT_TRUE(ratio.low < ratio.median && ratio.median < ratio.high);
  }
}

TEST(Placements, AStallInEachLeavesTheTimeAsItIs) {
  EXPECT_DOUBLE_EQ(combine_placements({{9, 2, 2}, {2, 9, 2}, {2, 2, 9}}).median_s, 2);
}

TEST(Verifications, ANanFailsWhereverItStands) {
  WorstError worst;
  worst.add(1, 1, 0);
  worst.add(std::nan(""), 1, 1);
  worst.add(100, 1, 2);
  EXPECT_EQ(worst.index, 1U);
  EXPECT_FALSE((Verification{worst.error, 1e300}.passed()));
}

TEST(Rounds, StopAtTenWherePreciseOrOutOfTime) {
  const auto rounds_taken = [](const std::function<double(std::size_t)>& sample_s, bool late) {
    return sample_in_rounds({.cases = 2,
                             .pairs = {{0, 1}},
                             .sample_s = sample_s,
                             .out_of_time = [=] { return late; }})[0]
        .size();
  };
  int calls = 0;
  const auto noisy = [&](std::size_t i) { return i == 0 ? 1.0 : 1.0 + ++calls % 2; };
  EXPECT_EQ(rounds_taken([](std::size_t) { return 1.0; }, false), 10U);
  EXPECT_EQ(rounds_taken(noisy, true), 10U);
  EXPECT_EQ(rounds_taken(noisy, false), max_rounds);
}

/// Counts the verdict among 200 simulated runs with 1% noise, drift, stalls, and a cost for going
/// first in a round.
int count_verdicts(double true_ratio, Verdict wanted) {
  int count = 0;
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    std::mt19937_64 generator(seed + 1000);
    std::normal_distribution<double> noise(0, 0.01);
    int calls = 0;
    const auto sample_s = [&](std::size_t i) {
      const double first = ++calls % 2 == 1 ? 1.005 : 1;
      const double stall = generator() % 30 == 0 ? 3 : 1;
      return (i == 0 ? true_ratio : 1) * first * stall * (1 + 0.002 * calls) *
             std::exp(noise(generator));
    };
    const auto samples = sample_in_rounds(
        {.cases = 2, .pairs = {{0, 1}}, .seed = seed, .sample_s = sample_s, .out_of_time = [&] {
           return calls > 600;
         }});
    count += judge(paired_ratio(samples[0], samples[1])) == wanted ? 1 : 0;
  }
  return count;
}

TEST(Rounds, SeldomFindADifferenceThatIsNotThere) {
  EXPECT_LE(count_verdicts(1, Verdict::faster) + count_verdicts(1, Verdict::slower), 10);
}

TEST(Rounds, FindTwoPercent) { EXPECT_GE(count_verdicts(1.02, Verdict::slower), 190); }

}  // namespace
}  // namespace twinkern::test
