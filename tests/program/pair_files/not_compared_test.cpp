#include "core/util/json.hpp"
#include "tests/support/small_pairs.hpp"

namespace twinkern::test {
namespace {

using NotCompared = SmallPairs;
ON_CPU_AND_GPU(NotCompared);

const std::string doubled = "y[i] = 2 * x[i];";

TEST_P(NotCompared, EveryWrittenBufferIsComparedUnlessItIsScratch) {
  bodies(doubled, doubled + " x[i] = 0;");
  EXPECT_THAT(failure(), testing::AllOf(HasSubstr("x differs between CUDA and OpenCL in 1000 of"),
                                        HasSubstr("scratch = true")));
  change("k.toml", R"("x", )", R"("x", scratch = true, )");
  expect_verified("run k.toml");
  EXPECT_THAT(present(results().cases.at(0).verification).scope,
              HasSubstr("not compared, as scratch: x"));
}

TEST_P(NotCompared, ABufferThatOnlyOneSideTakesAndWritesIsNamed) {
  bodies("x[i] = y[i] = i + 1;", "");
  write("k.cl",
        "kernel void k(global float* y, int n) { int i = get_global_id(0); "
        "if (i < n) y[i] = i + 1; }");
  change("k.toml", R"(opencl = "k.cl")", R"(opencl = { source = "k.cl", args = ["y", "n"] })");
  EXPECT_THAT(unverified_reason(), HasSubstr("only CUDA takes x, and writes it"));
}

TEST_P(NotCompared, AWriteBeforeABufferIsCaughtInEitherApi) {
  bodies(doubled + " if (i == 0) x[-3] = 0;", doubled + " if (i == 0) y[-1] = 0;");
  const Results all = results_of("run k.toml", 1);
  EXPECT_THAT(reason_in(all, "cuda"), HasSubstr("before the start of x: 1 value of its guard zone "
                                                "changed, the nearest at x[-3]"));
  EXPECT_THAT(reason_in(all, "opencl"), HasSubstr("the nearest at y[-1]\nNext: twinkern check"));
}

TEST_P(NotCompared, LengthsMustBeEqualUnlessThePairSaysHowMuchToCompare) {
  bodies(doubled, "if (i < 864) " + doubled);
  change("k.toml", R"(count = "n", output)", R"(count = { cuda = "n", opencl = 864 }, output)");
  EXPECT_THAT(failure(), HasSubstr("y has 1000 values in CUDA, and 864 in OpenCL"));
  change("k.toml", "output", "compare_count = 864, output");
  expect_verified("run k.toml");
  EXPECT_THAT(present(results().cases.at(0).verification).scope, HasSubstr("the first 864 values"));
  change("k.toml", "compare_count = 864", "compare_count = 865");
  expect_refusals({{"k.toml", "compare_count: is 865, and 'y' has only 864 elements"}});
}

TEST_P(NotCompared, ASettingThatIsWrongInBothLanguagesFailsInRunAndTune) {
  const std::string body =
      "float s = 0; for (int j = 0; j < 600 / TK_UNROLL * TK_UNROLL; ++j) s += x[(i + j) % n]; "
      "y[i] = s;";
  bodies(body, body);
  append("tune = { unroll = [1, 301] }\n");
  for (const CaseResult& result : results_of("run k.toml --set unroll=1,301", 1).cases) {
    const bool is_first = result.params.at("unroll") == Value(1);
    EXPECT_EQ(result.status, is_first ? Status::ok : Status::failed);
    EXPECT_EQ(
        result.reason.value_or("").find("differs from the first setting's") == std::string::npos,
        is_first);
  }
  const ProcessResult process = job("tune k.toml --block 256 --budget 100");
  EXPECT_THAT(process.out, HasSubstr("unroll=301: wrong answer"));
  for (const Tuning& tuning : results().tunings) {
    EXPECT_EQ(tuning.best, tuning.start);
    EXPECT_TRUE(tuning.tried.at(1).is_wrong);
  }
}

TEST_P(NotCompared, TunePassesOverASettingThatIsNotVerified) {
  const std::string step = "TK_FORM == 1 ? 3.99f * v * (1 - v) : 3.99f * (v - v * v)";
  const std::string body =
      "float v = x[i]; for (int j = 0; j < 200; ++j) v = " + step + "; y[i] = v;";
  bodies(body, body);
  append("tune = { form = [1, 2] }\n");
  const Tuning tuning =
      results_of("tune k.toml --api opencl --block 256 --budget 100", 0).tunings.at(0);
  EXPECT_EQ(tuning.best, tuning.start);
  EXPECT_THAT(tuning.tried.at(1).reason.value_or(""), HasSubstr("not verified: y differs"));
}

TEST_P(NotCompared, AnEmptyPassIsNotVerified) {
  bodies("y[i] = 0;", "y[i] = 0;");
  EXPECT_EQ(unverified_reason(), "y is all zeros");
  EXPECT_THAT(run("twinkern report out --format table").out,
              testing::ContainsRegex("NOT VERIFIED.*y is all zeros"));
  ASSERT_EQ(run("twinkern report out").status, 0);
  EXPECT_THAT(read_file(path("out/report.html")), HasSubstr("k is not verified: y is all zeros."));
  change("k.toml", "output = true", "expect = 0");
  expect_verified("run k.toml");

  change("k.toml", "expect = 0", "output = true, init = \"random\"");
  bodies("y[i] = (x[i] + 1e30f) * 1e30f;", "y[i] = (x[i] + 1e30f) * 1e30f;");
  EXPECT_EQ(unverified_reason(), "y is all infinite");
  bodies("", "");
  EXPECT_EQ(unverified_reason(), "y is as it was before the launch");
  bodies("if (i < 3) " + doubled, "if (i < 3) " + doubled);
  EXPECT_THAT(unverified_reason(), HasSubstr("y is hardly written: 3 of its 1000 values changed"));
  change("k.toml", "output = true", "output = true, compare = \"sum\"");
  EXPECT_THAT(unverified_reason(), HasSubstr("y is hardly written"));
  change("k.toml", ", compare = \"sum\"", "");
  change("k.toml", "output = true", "output = true, writes = 3");
  expect_verified("run k.toml");
}

TEST_P(NotCompared, ASkippedTwinIsStatusThreeUnlessOnlyTimesWereAskedFor) {
  bodies(doubled, "y[i] = 3 * x[i];");
  const std::string without_opencl =
      "mkdir -p none; OCL_ICD_VENDORS=$PWD/none OCL_ICD_FILENAMES= twinkern run k.toml "
      "--no-ceilings --budget 0.01";
  if (!GetParam()) {
    const ProcessResult process = run(without_opencl);
    EXPECT_EQ(process.status, 3);
    EXPECT_THAT(process.out, HasSubstr("NOT VERIFIED\n- k/matched/opencl"));
    EXPECT_EQ(run(without_opencl + " --api cuda").status, 0);
  }
  append("verify = false\n");
  const ProcessResult process = job("run k.toml");
  EXPECT_EQ(process.status, 0);
  EXPECT_THAT(process.out, HasSubstr("NOT VERIFIED, as the pair file asks"));
}

TEST_P(NotCompared, AnAnswerThatVariesFromRunToRunIsStillTimedInOneApi) {
  bodies("y[i] = atomicAdd(&runs, 1);", "");
  write("k.cu", "__device__ int runs;\n" + read_file(path("k.cu")));
  EXPECT_TRUE(results_of("run k.toml --api cuda").cases.at(0).time);
}

TEST_P(NotCompared, TwinsOfDifferentCommandsAreComparedOnResume) {
  bodies(doubled, doubled);
  const double time = present(results_of("run k.toml --api cuda").cases.at(0).time).median_s;
  expect_verified("run k.toml --api opencl --resume");
  EXPECT_EQ(present(case_of(results(), "matched", "cuda").time).median_s, time);

  bodies(doubled, "y[i] = 3 * x[i];");
  EXPECT_EQ(job("run k.toml --api opencl --block 64").status, 0);
  const Results all = results_of("run k.toml --api cuda --resume", 1);
  EXPECT_EQ(std::ranges::count(all.cases, Status::failed, &CaseResult::status), 2);
}

TEST_P(NotCompared, CompareGivesThreeForAStoppedRunAndForACaseThatIsNoLongerVerified) {
  bodies(doubled, doubled);
  expect_verified("run k.toml");
  ASSERT_EQ(run("cp -r out old; cp -r out stopped; sed -i 's/\"complete\": true/\"complete\": "
                "false/' stopped/results.json")
                .status,
            0);
  const auto compare = [&](const std::string& fresh) {
    return run("twinkern compare old " + fresh + " --fail-above 100000%");
  };
  EXPECT_EQ(compare("out").status, 0);
  EXPECT_EQ(compare("stopped").status, 3);
  bodies("y[i] = 0;", "y[i] = 0;");
  EXPECT_EQ(job("run k.toml").status, 3);
  const ProcessResult process = compare("out");
  EXPECT_EQ(process.status, 3);
  EXPECT_THAT(process.out, Not(HasSubstr("No regression")));
  EXPECT_THAT(
      Json::parse(compare("out --format json").out).at("not_compared").at(0).get<std::string>(),
      HasSubstr("was verified, and no longer is: y is all zeros"));
}

TEST_P(NotCompared, BenchComparesTwinsToo) {
  bodies(doubled, "y[i] = 3 * x[i];");
  EXPECT_EQ(
      run("twinkern bench k.toml --benchmark_filter=cuda --benchmark_min_time=0.01" + devices())
          .status,
      1);
}

TEST_P(NotCompared, SavedOutputsWithLikeNamesAreBothKept) {
  bodies("", doubled + " x[i] = 5;");
  change("k.toml", R"("x", )", R"("y.re", )");
  change("k.toml", R"("y", )", R"("y-re", )");
  const auto saved =
      present(results_of("run k.toml --api opencl --save-outputs saved").cases.at(0).pair).outputs;
  EXPECT_NE(read_file(path(saved.at("y.re"))), read_file(path(saved.at("y-re"))));
}

TEST_P(NotCompared, ADraftTakesTheArgumentThatBoundsTheKernelForItsSize) {
  write("s.cu",
        "__global__ void s(const float* in, float* out, int num_passes, int total) {\n"
        "  const int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
        "  if (i < total) out[i] = in[i] * num_passes; }");
  write("s.cl",
        "kernel void s(global const float* in, global float* out, int num_passes, int total) {\n"
        "  const int i = get_global_id(0);\n"
        "  if (i < total) out[i] = in[get_local_id(0)] * num_passes; }");
  ASSERT_EQ(run("twinkern init s.cu s.cl -o s.toml").status, 0);
  EXPECT_THAT(reason_in(results_of("run s.toml --size 4096", 1), "cuda"),
              HasSubstr("The first block of 256 agrees, and the later ones do not"));
}

TEST_P(NotCompared, AFailureIsOneEntryWithItsPatternLaunchAndNextCommand) {
  bodies("x[i] += 1; y[i] = x[i];", "x[i] += 1; y[i] = x[i] * (x[i] >= 3 ? 2 : 1);");
  append("repeat = 5\n");
  const ProcessResult process = job("run k.toml");
  EXPECT_EQ(process.status, 1);
  EXPECT_EQ(process.out.find("wrong answer"), process.out.rfind("wrong answer"));
  const Mismatch found = present(present(results().cases.at(0).verification).mismatch);
  EXPECT_EQ(found.pattern,
            "All of them differ by a constant factor: in OpenCL they are 2 times those in CUDA.");
  EXPECT_EQ(found.launch, "launch 3 of 5 (k)");
  EXPECT_EQ(found.next, "twinkern ptx diff k.toml --precision f32 --block 256 --set n=1000");
  EXPECT_EQ(run(found.next).status, 1);
}

}  // namespace
}  // namespace twinkern::test
