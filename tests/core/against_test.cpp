#include "core/analysis/against.hpp"

#include <random>

#include "core/analysis/comparison.hpp"
#include "core/timing/placements.hpp"
#include "tests/support/program.hpp"
#include "tests/support/samples.hpp"

namespace twinkern::test {
namespace {

CaseResult as_earlier(CaseResult result) {
  result.earlier_of = result.id;
  result.id += "/earlier";
  return result;
}

Against judged(std::vector<CaseResult> now, std::vector<CaseResult> earlier, double fail_above) {
  Results results;
  results.complete = true;
  results.cases = std::move(now);
  results.against = Against{.fail_above = fail_above, .cases = std::move(earlier)};
  judge_against(results);
  return present(results.against);
}

using PairEdit = std::function<void(CaseResult& now, CaseResult& earlier)>;

Against judged_slowdown(double factor, double fail_above, const PairEdit& edit = {}) {
  CaseResult now = sample_case("cuda", "matched", 18, factor * 1e-3);
  CaseResult earlier = as_earlier(sample_case("cuda", "matched", 18, 1e-3));
  if (edit) edit(now, earlier);
  return judged({now}, {earlier}, fail_above);
}

TEST(AgainstRule, ACaseRegressesWhereItsWholeIntervalIsBeyondTheThreshold) {
  const Against slower = judged_slowdown(1.02, 0.01);
  EXPECT_EQ(slower.outcome, AgainstOutcome::regressed);
  EXPECT_EQ(slower.changes.at(0).regression, Regression::slower);
  EXPECT_NEAR(present(slower.changes.at(0).ratio), 1.02, 1e-9);
  EXPECT_EQ(judged_slowdown(1.02, 0.03).outcome, AgainstOutcome::passed);
  EXPECT_EQ(judged_slowdown(1.02, 0.03).changes.at(0).verdict, Verdict::slower);
  EXPECT_EQ(judged_slowdown(0.5, 0).outcome, AgainstOutcome::passed);
  const PairEdit scattered = [](CaseResult& now, CaseResult& /*earlier*/) {
    if (now.time) std::ranges::reverse(now.time->samples_s);
  };
  EXPECT_EQ(judged_slowdown(1.02, 0.01, scattered).outcome, AgainstOutcome::passed);
}

TEST(AgainstRule, TimesThatWereNotComparedNeverPass) {
  const std::vector<PairEdit> edits{
      [](CaseResult& now, CaseResult& /*earlier*/) {
        if (now.time) now.time->timing_group = "another";
      },
      [](CaseResult& now, CaseResult& /*earlier*/) {
        if (now.device) now.device->kind = DeviceKind::emulated;
      },
      [](CaseResult& now, CaseResult& /*earlier*/) {
        if (now.device) now.device->interpreted = true;
      },
      [](CaseResult& now, CaseResult& /*earlier*/) { now.status = Status::skipped; },
      [](CaseResult& /*now*/, CaseResult& earlier) { earlier.status = Status::skipped; },
      [](CaseResult& /*now*/, CaseResult& earlier) { earlier.status = Status::failed; },
      [](CaseResult& /*now*/, CaseResult& earlier) { earlier.earlier_of = "another"; }};
  for (const PairEdit& edit : edits) {
    const Against against = judged_slowdown(10, 0.03, edit);
    EXPECT_EQ(against.outcome, AgainstOutcome::not_compared);
    EXPECT_EQ(against.not_compared.size(), 1U);
    EXPECT_FALSE(against.changes.at(0).ratio);
  }
}

TEST(AgainstRule, EarlierKernelsAreSampledAgainstTodaysAlone) {
  const CaseResult cuda = sample_case("cuda", "matched", 18, 1);
  const CaseResult opencl = sample_case("opencl", "matched", 18, 1);
  CaseResult earlier = as_earlier(cuda);
  earlier.params["block"] = "8x8";
  EXPECT_TRUE(are_twins(cuda, earlier));
  EXPECT_FALSE(are_twins(opencl, earlier));
  EXPECT_THAT(comparison_pairs({&cuda, &earlier, &opencl}),
              testing::UnorderedElementsAre(IndexPair{0, 2}, IndexPair{0, 1}));
}

/// Each of a case's ten placements is off by a normal error of this size.
Timing scattered_timing(std::mt19937_64& random, double time_s, double scatter) {
  std::normal_distribution<double> error(1, scatter);
  std::vector<std::vector<double>> samples(10);
  for (std::vector<double>& placement : samples) placement.assign(10, time_s * error(random));
  return combine_placements(samples);
}

int failing_runs_in_400(int cases, double factor, double scatter, double fail_above) {
  std::mt19937_64 random(1);
  int failing = 0;
  for (int run = 0; run < 400; ++run) {
    std::vector<CaseResult> now;
    std::vector<CaseResult> earlier;
    for (int size = 0; size < cases; ++size) {
      CaseResult& own = now.emplace_back(sample_case("cuda", "matched", size, 1));
      own.time = scattered_timing(random, size == 0 ? factor : 1, scatter);
      earlier.emplace_back(as_earlier(own)).time = scattered_timing(random, 1, scatter);
    }
    failing += judged(now, earlier, fail_above).outcome == AgainstOutcome::regressed ? 1 : 0;
  }
  return failing;
}

TEST(AgainstRule, UnchangedKernelsFailAtMostOneRunInTwentyHoweverManyTheCases) {
  EXPECT_LE(failing_runs_in_400(1, 1, 0.03, 0), 20);
  EXPECT_LE(failing_runs_in_400(50, 1, 0.03, 0), 20);
}

TEST(AgainstRule, OneCaseOfEightThatSlowsByTwoPercentIsCaught) {
  EXPECT_GE(failing_runs_in_400(8, 1.02, 0.003, 0.01), 380);
}

}  // namespace
}  // namespace twinkern::test
