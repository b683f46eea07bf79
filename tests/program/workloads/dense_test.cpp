#include "tests/support/pairs.hpp"

namespace twinkern::test {
namespace {

class Dense : public Pairs {};
ON_CPU_AND_GPU(Dense);

TEST_P(Dense, SgemmTakesAnyShapeAndFactors) {
  expect_verified(
      "run sgemm --set m=131 --set n=67 --set k=45 --set alpha=-1.5 --set beta=0.25 --variant "
      "naive,matched,tuned,thunking",
      8);
  EXPECT_FALSE(results().cases[0].params.contains("size"));
  expect_verified("run sgemm --size 1 --set n=300 --set k=1 --variant tuned");
  expect_verified(
      "run sgemm --size 270 --set m=1100 --set k=35 --variant tuned --set rows=8 --set columns=16");
  expect_verified("run sgemm --size 50 --variant tuned --block 3x5 --set stages=2 --set depth=4");
}

TEST_P(Dense, NbodyIsRightAtAnySizeAndBlock) {
  expect_verified("run nbody --size 1,777 --block 48 --set bodies=3 --baselines", 10);
  expect_verified("run nbody --size 1300 --precision f64 --variant tuned,openmp", 3);
}

TEST_P(Dense, FftTransformsInEveryDimensionAndDirection) {
  expect_verified("run fft --size 2,4096 --set batch=3", 8);
  expect_verified("run fft --size 32768 --set batch=2 --set direction=inverse --variant tuned");
  expect_verified(
      "run fft --size 64 --set dimensions=2 --set ny=256 --set batch=3 --set signal=real --block "
      "32",
      4);
  expect_verified(
      "run fft --size 16 --set dimensions=3 --set nz=2 --set batch=5 --set signal=real --set "
      "direction=inverse --precision f64",
      4);
}

// In a block of 32, the four sizes take no pass, one pass with no exchange, one pass over a whole
// row, and several passes.
TEST_P(Dense, RealRowsAreFoldedWithinAPassOrBesideIt) {
  expect_verified(
      "run fft --size 2,4,1024,2048 --set batch=3 --set signal=real --set "
      "direction=forward,inverse --variant tuned --block 32",
      16);
}

TEST_P(Dense, BaselinesAreVerifiedOrSkippedWithTheReason) {
  const std::string sgemm =
      "run sgemm --set m=70 --set n=33 --set k=50 --set alpha=2 --set beta=-1 ";
  const std::string fft =
      "run fft --variant cufft,fftw --size 16 --set dimensions=2 --set ny=4 --set batch=3 --set "
      "direction=forward,inverse ";
  for (const std::string& command : {sgemm + "--variant cublas,cublas-thunking,clblast,openblas",
                                     fft + "--set signal=complex,real --precision f32,f64"}) {
    for (const CaseResult& result : results_of(command).cases) {
      const std::string reason = result.reason.value_or("");
      if (result.api.starts_with("cu") && !GetParam()) {
        EXPECT_THAT(reason, HasSubstr("needs an NVIDIA GPU"));
        continue;
      }
      if (reason.find("was not found") != std::string::npos) GTEST_SKIP() << reason;
      EXPECT_TRUE(result.time && present(result.verification).passed()) << result.id << reason;
    }
  }
}

TEST_P(Dense, AMissingLibraryIsSkippedWithTheWayToInstallIt) {
  const std::string without =
      "TWINKERN_CLBLAST=none TWINKERN_OPENBLAS=none TWINKERN_FFTW=none twinkern run ";
  const std::string rest =
      " --size 8 --variant matched --baselines --no-ceilings --budget 0.01 --format csv" +
      devices();
  const ProcessResult process = run(without + "sgemm" + rest + " && " + without + "fft" + rest);
  EXPECT_EQ(process.status, 0) << process.err;
  for (const char* package : {"libclblast1", "libopenblas0", "libfftw3-single3"})
    EXPECT_THAT(process.out, HasSubstr(std::string("apt install ") + package));
}

using DenseInput = Dense;
INSTANTIATE_TEST_SUITE_P(Cpu, DenseInput, testing::Values(false));

TEST_P(DenseInput, WhatCannotBeTakenIsRefusedWithTheNearestThatCan) {
  const std::vector<std::pair<std::string, std::string>> refusals{
      {"fft --size 1000", "the nearest to 1000 are 512 and 1024"},
      {"fft --set dimensions=2 --set ny=3", "the nearest to 3 are 2 and 4"},
      {"fft --set nz=4", "nz goes with --set dimensions=3"},
      {"fft --size 4096 --set dimensions=3", "the nearest size is 1024"},
      {"fft --size 1Mi --set batch=1Mi", "the nearest batch is 2048"},
      {"fft --variant tuned --block 100", "the nearest is 128"},
      {"fft --set direction=backward", "unknown direction 'backward'"},
      {"sgemm --size 0", "the least is 1"},
      {"sgemm --set alpha=nan", "alpha is 'nan'"},
      {"sgemm --set beta=1x", "beta is '1x'"},
      {"sgemm --precision f64", "sgemm is f32 alone"},
      {"sgemm --variant matched --block 32x8", "the nearest is 16x16"},
      {"sgemm --variant tuned --block 32x32 --set depth=32", "shared memory"},
      {"sgemm --variant tuned --block 8x6 --set slices=4", "does not divide the block's 6"},
      {"sgemm --variant tensor --block 8x8", "only a block of 128"},
      {"nbody --variant openmp --size 16Mi", "the nearest size that it takes is"},
      {"stream --set op=trad", "did you mean 'triad'"},
      {"transfer --variant pinned --set direction=within", "none of these variants"},
      {"coalescing --size 1Gi --set stride=4 --set offset=0", "the nearest size is 536870912"},
      {"memspaces --variant registers", "--set values=64"}};
  expect_refusals(refusals);
}

TEST_P(DenseInput, OclgrindFindsNoRaceOrBadAccess) {
  if (!find_program("oclgrind")) GTEST_SKIP() << "oclgrind is not installed";
  for (const std::string target :
       {"sgemm --size 19 --block 4x4 --set k=35", "nbody --size 70 --block 16",
        "fft --size 256 --set dimensions=2 --set ny=2 --set batch=1 --set signal=real --block 32",
        "stream --size 1203 --set op=triad"}) {
    expect_clean_under_oclgrind(target);
  }
}

}  // namespace
}  // namespace twinkern::test
