#include "tests/program/pair_language/language_pairs.hpp"

namespace twinkern::test {
namespace {

using testing::AllOf;

class RecordedPairs : public LanguagePairs {
 protected:
  /// The program's own memory held NaN or 7 where the kernel does not write.
  void SetUp() override {
    LanguagePairs::SetUp();
    change("k.toml", R"("x", type = "f32")", R"("x", init = "iota", type = "f32")");
    change("k.toml", "output = true",
           R"(output = true, init = "random", recorded = { cuda = "y.npy" })");
    write_array("y.npy", Number::f32, 1000, [](std::size_t i) {
      return i < 900 ? 2.0L * i + 1 : i % 2 == 0 ? NAN : 7;
    });
    bodies(right, right);
  }

  const std::string right = "if (i < 900) y[i] = 2 * x[i] + 1;";
  const std::string wrong = "if (i < 900) y[i] = 2 * x[i] + 2;";
};

TEST_P(RecordedPairs, AReplayThatMatchesItsRecordingIsJudgedAsUsual) {
  expect_verified("run k.toml");
  EXPECT_THAT(scope(), HasSubstr("as recorded in CUDA"));
  bodies(right, wrong);
  EXPECT_THAT(failure(), HasSubstr("y differs between CUDA and OpenCL"));
}

TEST_P(RecordedPairs, AReplayThatDiffersVerifiesNothingAndFailsNobody) {
  for (const std::string& port : {right, wrong}) {
    bodies(wrong, port);
    for (const CaseResult& result : results_of("run k.toml", 3).cases) {
      EXPECT_FALSE(result.verification);
      EXPECT_THAT(result.unverified.value_or(""),
                  AllOf(HasSubstr("the replay in CUDA is not the recorded program's run"),
                        HasSubstr("y[0]: 2 against 1"), HasSubstr("a race")));
    }
  }
}

TEST_P(RecordedPairs, ValuesFromAFileMustStayAsRecorded) {
  write_array("start.npy", Number::f32, 1000, [](std::size_t /*i*/) { return 7; });
  change("k.toml", "\"random\"", "\"start.npy\"");
  EXPECT_THAT(unverified_reason(), HasSubstr("y[900]: 7 against NaN"));
  write_array("y.npy", Number::f32, 1000,
              [](std::size_t i) { return i < 900 ? 2.0L * i + 1 : NAN; });
  write_array("start.npy", Number::f32, 1000, [](std::size_t /*i*/) { return NAN; });
  expect_verified("run k.toml");
}

TEST_P(RecordedPairs, ValuesThatStartAsZerosMustBeWrittenAsRecorded) {
  change("k.toml", "\"random\"", "\"zeros\"");
  EXPECT_THAT(unverified_reason(), HasSubstr("y[900]: 0 against NaN"));
}

TEST_P(RecordedPairs, OnlyTheSettingThatAgreesIsVerified) {
  bodies("if (i < 900) y[i] = 2 * x[i] + blockDim.x / 128;", right);
  change("k.toml", "opencl = \"k.cl\"", "");
  const Results results = results_of("run k.toml --block 64,128 --api cuda", 1);
  EXPECT_EQ(results.cases.at(0).status, Status::failed);
  EXPECT_THAT(present(results.cases.at(1).verification).scope,
              HasSubstr("100 values of y are never written, and not compared"));
}

TEST_P(RecordedPairs, AReplayWithoutAPortIsNotCalledRight) {
  bodies(right, right);
  change("k.toml", "opencl = \"k.cl\"", "");
  EXPECT_THAT(job("run k.toml --api cuda").out,
              testing::StartsWith("The replay gives what the program recorded. No port"));
}

TEST_P(RecordedPairs, AnOverrunIsNamedThoughTheReplayDiffers) {
  bodies("y[i + 1] = 5;", right);
  EXPECT_THAT(reason_in(results_of("run k.toml", 1), "cuda"), HasSubstr("past"));
}

TEST_P(RecordedPairs, EarlierKernelsAndExperimentsAreNotHeldAgainstIt) {
  expect_verified("run k.toml");
  std::filesystem::rename(path("out"), path("before"));
  bodies("if (i < 900) y[i] = x[i] + x[i] + 1;", right);
  // The threshold is out of reach, so that only the answers can fail the run, and no time can.
  for (const std::string command :
       {"run k.toml --against before --fail-above 100000%", "explain k.toml"}) {
    const ProcessResult process = job(command);
    EXPECT_THAT(process.status, 0) << command << process.out << process.err;
  }
}

TEST_P(RecordedPairs, OpenQuestionsKeepAPassFromVerifying) {
  append("left_out = [\"sums\", \"flags\"]\nquestions = []\n");
  expect_verified("run k.toml");
  EXPECT_THAT(scope(), HasSubstr("not compared, as left out: sums, flags"));
  change("k.toml", "questions = []", "questions = [\"Is x the input?\"]");
  EXPECT_THAT(unverified_reason(),
              AllOf(HasSubstr("\"Is x the input?\""), HasSubstr("delete them")));
  bodies(right, wrong);
  EXPECT_THAT(unverified_reason(), AllOf(HasSubstr("the sides differ, but that may come from"),
                                         HasSubstr("y differs between CUDA and OpenCL")));
  write_array("z.npy", Number::f32, 1000, [](std::size_t i) { return 2.0L * i + 2; });
  change("k.toml", "cuda = \"y.npy\"", "cuda = \"y.npy\", opencl = \"z.npy\"");
  EXPECT_THAT(failure(),
              HasSubstr("may come from the pair file's open questions: \"Is x the input?\""));
}

ON_CPU_AND_GPU(RecordedPairs);

}  // namespace
}  // namespace twinkern::test
