#include "tests/support/fake_worker.hpp"

namespace twinkern::test {
namespace {

TEST_F(MeasuredTogether, ACardThatThrottlesIsPacedAndItsSlowSamplesAreTakenAgain) {
  add_long_twins();
  worker.clock_mhz = [&] { return worker.heat_s > 0.05 ? 1900 : 2000; };
  ASSERT_TRUE(measure());
  expect_true_times();
  EXPECT_EQ(time_of(0).clock_low_mhz, 2000U);
  EXPECT_EQ(time_of(0).discarded + time_of(1).discarded, 1U) << "the pace prevents all others";
}

TEST_F(MeasuredTogether, PlacementsFromBeforeTheClockRoseAreTakenAgain) {
  add_long_twins();
  worker.clock_mhz = [&] { return worker.placements < 4 ? 1500 : 2000; };
  ASSERT_TRUE(measure());
  expect_true_times();
  EXPECT_EQ(time_of(0).placements_s.size(), usual_placements);
}

TEST_F(MeasuredTogether, AClockThatStaysLowIsRecorded) {
  add_long_twins();
  worker.clock_mhz = [&] { return worker.placements < 4 ? 2000 : 1500; };
  ASSERT_TRUE(measure());
  EXPECT_EQ(time_of(0).clock_low_mhz, 1500U);
  EXPECT_EQ(time_of(0).clock_high_mhz, 2000U);
  EXPECT_NEAR(ratio().median, 2.0 / 3, 1e-12);
}

TEST_F(MeasuredTogether, AProgramThatWorksNowAndThenNeverSpoilsATime) {
  int timed = 0;
  for (int period_ms = 2; period_ms < 200; period_ms += 3) {
    cases.clear();
    add_long_twins();
    worker.names = {"compositor"};
    worker.intruder = [period_s = period_ms * 1e-3](double from_s, double to_s) {
      return (std::floor(to_s / period_s) - std::floor(from_s / period_s)) * 0.5e-3;
    };
    if (!measure()) {
      EXPECT_TRUE(cases[0].result.time_withheld);
      EXPECT_LT(period_ms, 25);
      continue;
    }
    ++timed;
    SCOPED_TRACE(period_ms);
    expect_true_times();
  }
  EXPECT_GT(timed, 55);
}

TEST_F(MeasuredTogether, ASlowFirstSampleDoesNotHaveTheTimesWithheld) {
  add_long_twins();
  worker.clock_mhz = [&, usual_s = worker.sample_cost_s] {
    worker.sample_cost_s = worker.taken.size() == 1 ? 0.1 : usual_s;
    return 2000;
  };
  worker.intruder = [](double from_s, double to_s) {
    return (std::floor(to_s / 0.04) - std::floor(from_s / 0.04)) * 0.5e-3;
  };
  ASSERT_TRUE(measure());
  expect_true_times();
}

TEST_F(MeasuredTogether, AProgramThatNeverRestsHasTheTimesWithheld) {
  add_long_twins();
  worker.intruder = [](double from_s, double to_s) { return to_s - from_s; };
  EXPECT_FALSE(measure());
  for (const CaseRun& each : cases) {
    EXPECT_EQ(each.result.status, Status::skipped);
    EXPECT_TRUE(each.result.time_withheld && !each.result.time);
    EXPECT_THAT(present(each.result.reason), HasSubstr("the driver does not name"));
  }
}

TEST_F(MeasuredTogether, AProgramThatOnlyCopiesHasTheTimesOfCopiesWithheld) {
  add_long_twins();
  worker.has_busy_bus = true;
  EXPECT_TRUE(measure());
  for (CaseRun& each : cases) each.plan.crosses_bus = true;
  EXPECT_FALSE(measure());
  EXPECT_TRUE(cases[0].result.time_withheld && !cases[0].result.time);
}

TEST_F(MeasuredTogether, PlacementsFromBeforeAProgramStartedAreKept) {
  add_long_twins();
  worker.names = {"train"};
  worker.intruder = [&](double from_s, double to_s) {
    return worker.placements > 7 ? to_s - from_s : 0;
  };
  ASSERT_TRUE(measure());
  expect_true_times();
  EXPECT_EQ(time_of(0).placements_s.size(), 7U);
  EXPECT_EQ(time_of(0).other_programs, worker.names);
}

}  // namespace
}  // namespace twinkern::test
