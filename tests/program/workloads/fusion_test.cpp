// The tests here cover fusion, which takes several time steps in one pass.
#include "runner/execute/case_run.hpp"
#include "runner/plan/cases.hpp"
#include "tests/support/pairs.hpp"
#include "workloads/catalogue.hpp"

namespace twinkern::test {
namespace {

std::vector<CaseSpec> tuned_cases(const std::string& workload, twinkern::Settings settings) {
  settings.insert({{"variant", {{"tuned"}, ""}}, {"api", {{"cuda"}, ""}}, {"size", {{"64"}, ""}}});
  return expand_cases({{workload, "", settings}}, builtin_catalogue(), {.is_gpu = true});
}

TEST(FusedCases, TheStepsSuitTheBlockAndAnIdNamesOnlyWhatIsUnusual) {
  const auto expect = [](const twinkern::Settings& settings, std::int64_t fuse,
                         const std::string& end) {
    const CaseSpec spec = tuned_cases("fdtd", settings).at(0);
    EXPECT_EQ(spec.setup.numbers.at("fuse"), fuse) << spec.id;
    EXPECT_EQ(spec.id, "fdtd/tuned/cuda/size=64/precision=f64" + end);
  };
  expect({}, 4, "");
  expect({{"set", {{"fuse=4", "rows=4"}, ""}}}, 4, "");
  expect({{"set", {{"fuse=1"}, ""}}}, 1, "/fuse=1");
  expect({{"set", {{"rows=2"}, ""}}}, 2, "/rows=2");
  expect({{"block", {{"128x1"}, ""}}}, 1, "/block=128");
}

TEST(FusedCases, OneRankBesideSeveralTakesSingleSteps) {
  for (const CaseSpec& spec : tuned_cases("diffusion", {{"set", {{"ranks=1,2"}, ""}}}))
    EXPECT_EQ(spec.setup.numbers.at("fuse"), 1) << spec.id;
  EXPECT_EQ(tuned_cases("diffusion", {}).at(0).setup.numbers.at("fuse"), 4);
}

TEST(FusedCases, APassMayBeatTheCopyCeilingByItsStepsAndNoMore) {
  const auto is_flagged = [](std::size_t fused, double gigabytes, double gigaflops) {
    CaseRun case_run;
    case_run.plan.fused = fused;
    case_run.plan.bytes = gigabytes * 1e9;
    case_run.plan.flops = gigaflops * 1e9;
    Timing second;
    second.median_s = 1;
    case_run.result.time = second;
    Ceilings ceilings;
    ceilings.copy_gb_per_s = ceilings.f32_gflop_per_s = ceilings.f64_gflop_per_s = 1;
    assess(case_run, ceilings);
    EXPECT_DOUBLE_EQ(present(present(case_run.result.metrics).of_ceiling),
                     std::max(gigabytes, gigaflops));
    return std::ranges::count(case_run.result.flags, Flag::above_ceiling) > 0;
  };
  EXPECT_TRUE(is_flagged(1, 3, 0));
  EXPECT_FALSE(is_flagged(4, 3, 0));
  EXPECT_TRUE(is_flagged(4, 5, 0));
  EXPECT_TRUE(is_flagged(4, 1, 2)) << "fusing saves no arithmetic";
}

class FusedRuns : public Pairs {};
ON_CPU_AND_GPU(FusedRuns);

TEST_P(FusedRuns, CountTheBytesOfOneStep) {
  const Results all = results_of("run fdtd --variant tuned --size 50 --set fuse=1,4 --set rows=4");
  ASSERT_EQ(all.cases.size(), 4U);
  for (const CaseResult& result : all.cases) {
    const Metrics& metrics = present(result.metrics);
    EXPECT_NEAR(metrics.gb_per_s * 1e9 * present(result.time).median_s, 50 * 50 * 48, 0.01);
    EXPECT_EQ(std::int64_t(metrics.fused.value_or(1)),
              std::get<std::int64_t>(result.params.at("fuse")));
  }
}

TEST_P(FusedRuns, DiffusionTakesAnyTileAndMarch) {
  expect_verified(
      "run diffusion --variant tuned --set nx=25 --set ny=49 --set nz=11 --set fuse=2,4 --set "
      "planes=5",
      4);
  expect_verified(
      "run diffusion --variant tuned --size 13 --block 11x3 --set fuse=4 --precision f32");
}

using FusedInput = FusedRuns;
INSTANTIATE_TEST_SUITE_P(Cpu, FusedInput, testing::Values(false));

TEST_P(FusedInput, WhatNoTileCanTakeIsRefusedWithTheLimit) {
  expect_refusals({{"fdtd --variant tuned --set fuse=3", "power of two"},
                   {"fdtd --variant tuned --set fuse=4 --block 8x8", "each side takes 10 or more"},
                   {"fdtd --variant tuned --set fuse=2 --set rows=16", "of 48 KiB"},
                   {"diffusion --variant tuned --set fuse=2 --block 32x4x2", "one thread deep"},
                   {"diffusion --variant tuned --set fuse=1 --set planes=64", "32 planes at most"},
                   {"diffusion --variant tuned --size 40 --set columns=2",
                    "a plane that holds its tile of 64x32"}});
}

TEST_P(FusedInput, OclgrindFindsNoRaceOrBadAccessInATile) {
  if (!find_program("oclgrind")) GTEST_SKIP() << "oclgrind is not installed";
  for (const std::string target : {"fdtd --size 9 --set rows=4", "diffusion --size 5"})
    expect_clean_under_oclgrind(target + " --variant tuned --block 12x3 --set fuse=4");
}

}  // namespace
}  // namespace twinkern::test
