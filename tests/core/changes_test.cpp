#include "core/analysis/changes.hpp"

#include <fmt/core.h>

#include <random>

#include "core/timing/placements.hpp"
#include "tests/support/program.hpp"
#include "tests/support/samples.hpp"

namespace twinkern::test {
namespace {

using testing::Contains;
using testing::IsEmpty;
using Edit = std::function<void(CaseResult&)>;

/// Compares a case that took 1 ms with one that took `factor` times that. The change's pointers to
/// its cases dangle.
CaseChange change_by(double factor, const Edit& edit_new = {}, const Edit& edit_old = {},
                     double threshold = 0.03, JudgedTimes judged_times = JudgedTimes::steady) {
  Results before = sample_results({sample_case("cuda", "matched", 18, 1e-3)});
  Results after = sample_results({sample_case("cuda", "matched", 18, factor * 1e-3)});
  if (edit_old) edit_old(before.cases[0]);
  if (edit_new) edit_new(after.cases[0]);
  return compare_runs(before, after, threshold, {}, judged_times).cases.at(0);
}

Edit in_time(const std::function<void(Timing&)>& edit) {
  return [edit](CaseResult& result) {
    if (result.time) edit(*result.time);
  };
}

Edit in_device(const std::function<void(DeviceInfo&)>& edit) {
  return [edit](CaseResult& result) {
    if (result.device) edit(*result.device);
  };
}

Edit ends_as(Status status) {
  return [status](CaseResult& result) {
    result.status = status;
    result.time.reset();
  };
}

TEST(Changes, ARegressionIsBeyondBothTheThresholdAndTheNoise) {
  EXPECT_EQ(change_by(1.04).regression, Regression::slower);
  EXPECT_EQ(change_by(1.02).verdict, Verdict::slower);
  EXPECT_FALSE(change_by(1.02).regression);
  EXPECT_FALSE(change_by(1.04, {}, {}, 0.05).regression);
  EXPECT_FALSE(change_by(1.005, {}, {}, 0).regression);
  EXPECT_EQ(change_by(1.005).verdict, Verdict::same);
  EXPECT_EQ(change_by(0.5).verdict, Verdict::faster);
  EXPECT_FALSE(change_by(0.5).regression);

  const Edit noisy = in_time([](Timing& time) { time.high_s *= 1.1; });
  for (const CaseChange& change : {change_by(1.08, noisy), change_by(1.08, {}, noisy)}) {
    EXPECT_EQ(change.verdict, Verdict::unclear);
    EXPECT_FALSE(change.regression);
  }
  EXPECT_EQ(change_by(1.2, noisy).regression, Regression::slower);
}

TEST(Changes, OnlyACaseThatDidNotFailBeforeNewlyFails) {
  const Edit fails = ends_as(Status::failed);
  const Edit is_skipped = ends_as(Status::skipped);
  EXPECT_EQ(change_by(1, fails).regression, Regression::fails);
  EXPECT_EQ(change_by(1, fails, is_skipped).regression, Regression::fails);
  EXPECT_FALSE(change_by(1, fails, fails).regression);
  EXPECT_FALSE(change_by(1, {}, fails).regression);
  EXPECT_FALSE(change_by(1, is_skipped).regression);
}

TEST(Changes, TimesThatMeanDifferentThingsGetNoVerdict) {
  for (const Edit& edit : {in_device([](DeviceInfo& each) { each.kind = DeviceKind::emulated; }),
                           in_device([](DeviceInfo& each) { each.interpreted = true; }),
                           in_time([](Timing& time) { time.timer = Timer::events; }),
                           in_time([](Timing& time) { time.iteration = "launch"; })}) {
    for (const CaseChange& change : {change_by(10, edit), change_by(10, {}, edit)}) {
      EXPECT_EQ(change.verdict, Verdict::not_comparable);
      EXPECT_TRUE(change.reason);
      EXPECT_FALSE(change.ratio || change.regression);
    }
  }
}

TEST(Changes, TimesThatDriftBetweenRunsAreShownAndFailNothing) {
  const Edit on_processor = in_device([](DeviceInfo& device) { device.kind = DeviceKind::cpu; });
  const Edit by_wall = in_time([](Timing& time) { time.timer = Timer::wall; });
  const Edit by_events = in_time([](Timing& time) { time.timer = Timer::events; });
  const Edit short_by_events = in_time([](Timing& time) {
    time.timer = Timer::events;
    time.low_s = time.high_s = time.median_s /= 100;
  });
  const Edit other_card = in_device([](DeviceInfo& device) { device.uuid = "second"; });
  const Edit clock_dropped = [](CaseResult& result) { result.flags = {Flag::clock_dropped}; };
  for (const CaseChange& change :
       {change_by(3, on_processor, on_processor), change_by(3, by_wall, by_wall),
        change_by(3, short_by_events, short_by_events), change_by(3, other_card),
        change_by(3, clock_dropped), change_by(3, {}, clock_dropped)}) {
    EXPECT_TRUE(change.not_judged);
    EXPECT_FALSE(change.regression);
    EXPECT_EQ(change.verdict, Verdict::unclear);
    EXPECT_NEAR(present(change.ratio).median, 3, 1e-9);
  }
  EXPECT_EQ(change_by(3, by_events, by_events).regression, Regression::slower);
}

TEST(Changes, ASlowdownThatIsNotJudgedIsNoPass) {
  const auto gaps_at = [](double factor) {
    Results before = sample_results({sample_case("cuda", "matched", 18, 1e-3)});
    const Results after = sample_results({sample_case("cuda", "matched", 18, factor * 1e-3)});
    before.cases[0].flags = {Flag::clock_dropped};
    return compare_runs(before, after, 0.03).gaps;
  };
  EXPECT_THAT(gaps_at(300), testing::ElementsAre(testing::HasSubstr("seems slower")));
  EXPECT_THAT(gaps_at(1.01), testing::IsEmpty());
  EXPECT_THAT(gaps_at(0.5), testing::IsEmpty());
}

CaseChange judging_all(double factor, const Edit& edit_new, const Edit& edit_old = {}) {
  return change_by(factor, edit_new, edit_old, 0.03, JudgedTimes::all);
}

TEST(Changes, WhereAllIsJudgedAnotherCardOrAProcessorIsAllowedMore) {
  const Edit other_card = in_device([](DeviceInfo& device) { device.uuid = "second"; });
  EXPECT_FALSE(judging_all(1.04, other_card).regression);
  EXPECT_TRUE(judging_all(1.06, other_card).regression);
  const Edit on_processor = in_device([](DeviceInfo& device) { device.kind = DeviceKind::cpu; });
  EXPECT_FALSE(judging_all(1.3, on_processor, on_processor).regression);
  EXPECT_TRUE(judging_all(1.5, on_processor, on_processor).regression);
}

TEST(Changes, TheHostsPaceIsAllowedForInShortCasesAlone) {
  const auto by_events = [](double scale) {
    return in_time([scale](Timing& time) {
      time.timer = Timer::events;
      time.low_s = time.high_s = time.median_s *= scale;
    });
  };
  EXPECT_FALSE(judging_all(1.1, by_events(0.01), by_events(0.01)).regression);
  EXPECT_TRUE(judging_all(1.1, by_events(1), by_events(1)).regression);
}

TEST(Changes, WhatElseDiffersIsSaid) {
  EXPECT_THAT(change_by(1).differences, IsEmpty());
  const Strings said = change_by(1, [](CaseResult& result) {
                         result.seed = 7;
                         result.params["block"] = "32x8";
                         result.verification.reset();
                         if (result.device) result.device->name = "Other";
                       }).differences;
  EXPECT_THAT(said, testing::UnorderedElementsAre("the seed was 0, and is 7",
                                                  "block was 16x16, and is 32x8",
                                                  "the device was Card, and is Other",
                                                  "the new run did not verify the answer"));
  EXPECT_THAT(change_by(1, in_device([](DeviceInfo& each) { each.uuid = "second"; })).differences,
              Contains("the device is another Card"));
}

TEST(Changes, AThresholdNeedsItsPercentSign) {
  EXPECT_DOUBLE_EQ(parse_percentage("2.5%", ""), 0.025);
  EXPECT_EQ(parse_percentage("0", ""), 0);
  for (const char* text : {"3", "0.03", "-1%", "%", "nan%", "inf%", "3%%", "3,5%"})
    EXPECT_THROW(parse_percentage(text, ""), InputError) << text;
}

/// Simulates small cases as an H100 has them: each of ten contexts is fast or slow, for all cases
/// alike or for each on its own, and its samples agree closely.
Results simulated_run(std::mt19937_64& random, int cases, bool share_contexts, double factor) {
  std::normal_distribution<double> jitter(1, 0.002);
  Results results;
  std::uint64_t slow_contexts = random();
  for (int size = 0; size < cases; ++size) {
    if (!share_contexts) slow_contexts = random();
    std::vector<std::vector<double>> samples(10);
    for (std::size_t context = 0; context < samples.size(); ++context) {
      const double own_s = ((slow_contexts >> context & 1U) != 0 ? 6.6e-6 : 6e-6) * jitter(random);
      for (int i = 0; i < 10; ++i) samples[context].push_back(factor * own_s * jitter(random));
    }
    Timing time = combine_placements(samples);
    time.timer = Timer::stamps;
    results.cases.emplace_back(sample_case("cuda", "matched", size, 1)).time = time;
  }
  return results;
}

int failures_in_1000(int cases, bool share_contexts, double factor) {
  std::mt19937_64 random(1);
  int failures = 0;
  for (int case_run = 0; case_run < 1000; ++case_run) {
    const Results before = simulated_run(random, cases, share_contexts, 1);
    const Results after = simulated_run(random, cases, share_contexts, factor);
    failures += compare_runs(before, after, 0.03).regressions() > 0 ? 1 : 0;
  }
  testing::Test::RecordProperty(fmt::format("failures_{}_{}", cases, share_contexts), failures);
  return failures;
}

TEST(Changes, UnchangedRunsFailInAtMostOnePairOfFortyHoweverManyTheCases) {
  EXPECT_LE(failures_in_1000(1, true, 1), 25);
  EXPECT_LE(failures_in_1000(100, true, 1), 25);
  EXPECT_LE(failures_in_1000(100, false, 1), 25);
}

TEST(Changes, ASmallCaseThatSlowsByATenthIsMostlyCaught) {
  EXPECT_GE(failures_in_1000(1, true, 1.1), 900);
}

}  // namespace
}  // namespace twinkern::test
