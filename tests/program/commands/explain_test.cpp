#include "tests/support/program.hpp"

namespace twinkern::test {
namespace {

using Explain = InFolder;

TEST_F(Explain, WithoutAGpuItGivesTheStaticHalfAndSaysWhatIsMissing) {
  const ProcessResult process = run(
      "twinkern_planted explain planted --api opencl,cuda --variant slow-cuda --size 18 -o out" +
      on_cpu);
  ASSERT_EQ(process.status, 0) << process.err;
  for (const std::string& line : split(process.out, '\n')) EXPECT_LE(line.size(), 100U) << line;
  const Results all = results();
  const Explanation& explanation = all.explanations.at(0);
  EXPECT_FALSE(explanation.device || explanation.wall);
  EXPECT_THAT(present(explanation.missing), HasSubstr("NVIDIA GPU"));
  EXPECT_EQ(find_case(all, explanation.b_under_a).status, Status::skipped);
  EXPECT_FALSE(explanation.kernels.at(0).same_ptx);
  EXPECT_THAT(join(explanation.sentences, " "),
              testing::AllOf(HasSubstr("instructions differ in fdtd_h"), HasSubstr("is clang's"),
                             HasSubstr("not measured")));
  EXPECT_EQ(results_to_json(all), read_file(path("out/results.json")));
}

TEST_F(Explain, AWrongKernelIsAFailureAndListsOfSettingsAreRefused) {
  EXPECT_EQ(run("twinkern_planted explain planted --variant sign --size 18 -o out" + on_cpu).status,
            1);
  EXPECT_THAT(present(results().explanations.at(0).missing), HasSubstr("failed"));
  EXPECT_THAT(run("twinkern explain fdtd --api cuda").err, HasSubstr("compares both APIs"));
  EXPECT_THAT(run("twinkern explain fdtd --arch compute_75,compute_80").err,
              HasSubstr("explain takes one value of --arch"));
}

TEST_F(Explain, TheProbesAreRightBeforeTheyCross) {
  const ProcessResult process = run("twinkern_planted explain probe -o out" + on_cpu);
  EXPECT_EQ(process.status, 0) << process.out;
  EXPECT_EQ(std::ranges::count(results().cases, Status::ok, &CaseResult::status), 6);
}

using GpuExplain = OnGpu;

TEST_F(GpuExplain, BuiltInsAndLocalArgumentsCrossAndConstantOnesSayWhyNot) {
  const ProcessResult process =
      run("twinkern_planted explain probe --split-only --budget 0.05 -o out");
  ASSERT_EQ(process.status, 0) << process.out;
  const Results all = results();
  const Explanation& builtins = all.explanations.at(0);
  EXPECT_EQ(builtins.missing, std::nullopt);
  EXPECT_EQ(present(find_case(all, builtins.b_under_a).build).crossing.size(), 4U);
  const Explanation& constant = all.explanations.at(1);
  EXPECT_THAT(present(constant.missing), HasSubstr("__constant argument"));
  EXPECT_FALSE(present(constant.device).code.has_value());
}

TEST_F(GpuExplain, EveryBuiltInWorkloadCrossesAndIsVerified) {
  for (const std::string target :
       {"fdtd --size 130 --variant matched,factored,index64,tuned", "handshake", "dot --size 70001",
        "spmv --matrix laplace3d:11", "cg --matrix laplace2d:9 --set iterations=5",
        "diffusion --size 40", "phasefield --size 40", "sgemm --size 200", "nbody --size 1300",
        "fft --size 512 --set batch=3", "stream --size 70001 --set op=triad",
        "launch --set mode=queued", "atomics --size 999 --variant atomic",
        "banks --size 999 --set stride=2", "coalescing --size 999 --set stride=2 --set offset=1",
        "memspaces --size 999 --variant shared", "ieee --size 99 --variant matched"}) {
    const ProcessResult process =
        run("twinkern explain " + target + " --split-only --budget 0.05 -o out");
    ASSERT_EQ(process.status, 0) << process.out;
    const Results all = results();
    for (const CaseResult& result : all.cases)
      EXPECT_TRUE(result.time && present(result.verification).passed()) << result.id;
    for (const Explanation& explanation : all.explanations) {
      EXPECT_TRUE(present(explanation.wall).code.has_value());
      // CG is timed by the host's clock alone, so its launch cost lies within the runtime's part of
      // the gap.
      EXPECT_EQ(present(explanation.wall).launch.has_value(), !target.starts_with("cg"));
      EXPECT_GT(present(find_case(all, explanation.b).execution).total.instructions, 0U);
    }
  }
}

using Tune = InFolder;

TEST_F(Tune, TheWinnerIsVerifiedAndItsOptionsReproduceIt) {
  const ProcessResult process =
      run("twinkern tune fdtd --api opencl --opencl-device cpu --size 130 --block 1x1,32x2,8192x2 "
          "--set rows=1,2 --budget 300 -o out");
  ASSERT_EQ(process.status, 0) << process.err;
  const Results all = results();
  const Tuning& tuning = all.tunings.at(0);
  ASSERT_EQ(tuning.tried.size(), 18U) << "fuse is 1, 2 or 4";
  EXPECT_THAT(tuning.tried, testing::Contains(testing::Field(
                                &Candidate::reason, testing::Optional(HasSubstr("16384")))));
  EXPECT_TRUE(present(find_case(all, tuning.best).verification).passed());
  const std::string command = trim(process.out.substr(process.out.rfind("twinkern run")));
  ASSERT_EQ(run(command + " --budget 0.01 -o out").status, 0) << command;
  EXPECT_THAT(results().cases, testing::ElementsAre(testing::Field(&CaseResult::id, tuning.best)));
}

TEST_F(Tune, AWrongCandidateNeverWinsAndTheBudgetEndsTheSearch) {
  const std::string tune =
      "twinkern_planted tune planted --variant hasty --api opencl --opencl-device cpu --size 514 "
      "-o out ";
  const ProcessResult process = run(tune + "--block 16x16,32x8 --budget 300");
  ASSERT_EQ(process.status, 0);
  EXPECT_THAT(process.out, HasSubstr("None was shown to be faster than the start."));
  const Tuning both = results().tunings.at(0);
  EXPECT_EQ(both.tried.size(), 2U);
  EXPECT_EQ(both.best, both.start);
  ASSERT_EQ(run(tune + "--budget 0.001").status, 0);
  const Tuning brief = results().tunings.at(0);
  EXPECT_EQ(brief.candidates, 39U);
  EXPECT_LE(brief.tried.size(), 2U);
}

using GpuTune = OnGpu;

TEST_F(GpuTune, BothApisAreSearchedAndMeasuredAfresh) {
  const ProcessResult process =
      run("twinkern tune fdtd --size 2050 --block 4x8,128x2 --set rows=1 --set fuse=1 -o out");
  ASSERT_EQ(process.status, 0) << process.err;
  const Results all = results();
  ASSERT_EQ(all.tunings.size(), 2U);
  for (const Tuning& tuning : all.tunings) {
    EXPECT_TRUE(tuning.tried.at(1).ratio.has_value());
    EXPECT_EQ(present(find_case(all, tuning.best).time).timer, Timer::stamps);
  }
}

}  // namespace
}  // namespace twinkern::test
