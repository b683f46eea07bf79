#include "tests/support/pairs.hpp"

namespace twinkern::test {
namespace {

class StencilRuns : public Pairs {};
ON_CPU_AND_GPU(StencilRuns);

TEST_P(StencilRuns, TakeAnyGridInBothPrecisions) {
  for (const std::string workload : {"diffusion", "phasefield"}) {
    expect_verified(
        "run " + workload + " --set nx=67 --set ny=11 --set nz=37 --precision f32,f64 --baselines",
        10);
    expect_verified("run " + workload + " --size 1 --set ny=1,5 --baselines", 10);
  }
  expect_verified("run diffusion --size 9 --variant tuned --block 4x3x2 --set planes=3");
  expect_verified(
      "run phasefield --size 9 --variant tuned --block 4x3x2 --set planes=2 --set rows=3 --set "
      "gamma=0.06 --set dt=11");
}

using StencilInput = StencilRuns;
INSTANTIATE_TEST_SUITE_P(Cpu, StencilInput, testing::Values(false));

TEST_P(StencilInput, WhatCannotBeTakenIsRefusedWithTheLimit) {
  const std::vector<std::pair<std::string, std::string>> refusals{
      {"diffusion --set r=0.17", "unstable; the limit is r = kappa dt / h^2 = 1/6"},
      {"diffusion --set r=0", "must be above 0"},
      {"diffusion --set r=nan", "r is 'nan'"},
      {"phasefield --set dt=14", "unstable; the limit for gamma = 0.04 is 12.3 ns"},
      {"phasefield --set dt=-1", "must be above 0"},
      {"phasefield --set gamma=0.07", "from 0 to 0.06"},
      {"phasefield --size 2 --set ranks=5", "it takes at most 4"},
      {"phasefield --size 3 --set ranks=7", "the nearest count below is 6"},
      {"phasefield --set ranks=4 --set ranks_y=3", "does not divide 4 ranks"},
      {"phasefield --size 3 --set ranks=4 --set ranks_y=4", "each needs a row"},
      {"phasefield --set overlap=hybrid-z", "did you mean"},
      {"phasefield --size 8 --set ranks=2", "mpirun -n 2"},
      {"diffusion --size 1Mi", "no case could run"}};
  expect_refusals(refusals);
}

TEST_P(StencilInput, OclgrindFindsNoRaceOrBadAccess) {
  if (!find_program("oclgrind")) GTEST_SKIP() << "oclgrind is not installed";
  for (const std::string target : {"diffusion --set planes=4", "phasefield --set planes=4"}) {
    expect_clean_under_oclgrind(target + " --size 5 --set nz=9 --block 4x2");
  }
}

}  // namespace
}  // namespace twinkern::test
