#include "core/util/json.hpp"
#include "tests/support/pairs.hpp"

namespace twinkern::test {
namespace {

using PairFaults = Pairs;
ON_CPU_AND_GPU(PairFaults);

/// Expects that the API's case keeps its time, but has no verification, since its twin failed.
void expect_kept(const Results& results, const std::string& api) {
  const CaseResult& kept = case_of(results, "matched", api);
  EXPECT_TRUE(kept.time) << kept.reason.value_or("");
  EXPECT_FALSE(kept.verification);
}

TEST_P(PairFaults, AMismatchFailsBothAndSaysWhereAndHowMuch) {
  change("saxpy/saxpy.toml", "\"random\"", "\"ones\"");
  change("saxpy/saxpy.cl", "+ y[i];", "+ y[i] + (i >= 990 ? (i - 989) / 1024.0f : 0);");
  const Results all = results_of(saxpy, 1);
  EXPECT_EQ(
      reason_in(all, "opencl"),
      "wrong answer: y differs between CUDA and OpenCL in 10 of 1000 values. Either may be the "
      "wrong one.\nThe first is y[990]: 3.5 in CUDA, and 3.5009766 in OpenCL. The largest error "
      "is 40960 ulps, where rounding allows 4 ulps.\nThey all lie in the last, partial block, "
      "from index 768 on.\nNext: twinkern ptx diff saxpy/saxpy.toml --precision f32 --block 256 "
      "--set n=1000");
  const CaseResult& cuda = case_of(all, "matched", "cuda");
  EXPECT_FALSE(cuda.time);
  const Mismatch found = present(present(cuda.verification).mismatch);
  EXPECT_EQ(std::tuple(found.buffer, found.index, found.value, found.count, found.max_ulps),
            std::tuple("y", 990U, "3.5", 10U, 40960.0));

  change("saxpy/saxpy.toml", "output = true", "output = true\ntolerance = { ulps = 40960 }");
  expect_verified(saxpy);
  change("saxpy/saxpy.toml", "40960", "40959");
  EXPECT_THAT(reason_in(results_of(saxpy, 1), "cuda"),
              testing::ContainsRegex("in 1 of 1000 values.*The first is y.999"));
}

TEST_P(PairFaults, AWrongSettingFailsAlone) {
  change("saxpy/saxpy.cu", "blockIdx.x * blockDim.x", "blockIdx.x * 256");
  const Results all = results_of(saxpy + " --block 64,256", 1);
  EXPECT_EQ(std::ranges::count(all.cases, Status::failed, &CaseResult::status), 1);
  EXPECT_EQ(case_with(all, "cuda/n=1000/precision=f32/block=64").status, Status::failed);
}

TEST_P(PairFaults, AWritePastTheEndIsCaughtInEitherApi) {
  change("saxpy/saxpy.cu", "i < n", "i <= n");
  Results all = results_of(saxpy, 1);
  EXPECT_THAT(reason_in(all, "cuda"),
              HasSubstr("past the end of y, which has 1000 elements: 1 value of its guard zone "
                        "changed, the first at y[1000]"));
  expect_kept(all, "opencl");
  change("saxpy/saxpy.cl", "if (i < n) y[i] = a * x[i] + y[i]", "y[i] = x[i]");
  EXPECT_THAT(reason_in(results_of(saxpy + " --api opencl", 1), "opencl"),
              HasSubstr("24 values of its guard zone"));
}

TEST_P(PairFaults, OutputsThatNobodyWroteNeverPass) {
  change("saxpy/saxpy.toml", "init = \"random\"\noutput", "output");
  for (const char* file : {"saxpy/saxpy.cu", "saxpy/saxpy.cl"})
    change(file, "if (i < n) y[i] = a * x[i] + y[i]", "if (i < n - 1) y[i] = 1");
  EXPECT_THAT(reason_in(results_of(saxpy, 1), "cuda"),
              HasSubstr("NaN in 1 of 1000 values. The first is y[999]. It was never written"));
  for (const char* file : {"saxpy/saxpy.cu", "saxpy/saxpy.cl"}) change(file, "float* y", "int* y");
  change("saxpy/saxpy.toml", "\"y\"\ntype = \"f32\"", "\"y\"\ntype = \"i32\"");
  EXPECT_THAT(reason_in(results_of(saxpy, 1), "opencl"),
              testing::AllOf(HasSubstr("y[999]"), HasSubstr("never written")));
}

TEST_P(PairFaults, OneApiAloneIsNotVerified) {
  change("saxpy/saxpy.toml", "cuda = \"saxpy.cu\"", "");
  const ProcessResult process = job(saxpy);
  EXPECT_EQ(process.status, 0);
  EXPECT_THAT(process.out, HasSubstr("NOT VERIFIED"));
  expect_kept(results(), "opencl");
}

TEST_P(PairFaults, ArgumentsAreHeldAgainstTheCompiledSignatures) {
  change("saxpy/saxpy.toml", "\"n\"\ntype = \"i32\"", "\"n\"\ntype = \"f32\"");
  Results all = results_of(saxpy, 1);
  EXPECT_THAT(
      reason_in(all, "cuda"),
      HasSubstr("saxpy.toml:31: 'n' is a value of f32, and argument 4 of CUDA's saxpy is int"));
  EXPECT_THAT(reason_in(all, "opencl"), HasSubstr("argument 4 of OpenCL's saxpy is int n"));

  // The types are also found behind a typedef and in an extern "C" kernel.
  change("saxpy/saxpy.cl", "__kernel void saxpy(float a, __global const float* x",
         "typedef double T;\n__kernel void saxpy(float a, __global const T* x");
  change("saxpy/saxpy.cu", "__global__ void saxpy(float a, const float* x",
         "extern \"C\" __global__ void saxpy(float a, const double* x");
  all = results_of(saxpy, 1);
  for (const char* api : {"cuda", "opencl"})
    EXPECT_THAT(
        reason_in(all, api),
        testing::AllOf(HasSubstr("'x' is a buffer of f32, and argument 2"), HasSubstr("(f64)")));

  change("saxpy/saxpy.cl", ", int n)", ", int n, int m)");
  change("saxpy/saxpy.cu", "saxpy(", "saxpi(");
  all = results_of(saxpy, 1);
  EXPECT_THAT(reason_in(all, "opencl"), HasSubstr("takes 5 arguments"));
  EXPECT_THAT(reason_in(all, "cuda"), HasSubstr("did you mean 'saxpi'"));
}

TEST_P(PairFaults, ACompileErrorNamesTheUsersOwnLine) {
  write("saxpy/first.h", "// one\n// two\n// three\n");
  change("saxpy/saxpy.toml", "\"saxpy.cl\"",
         "[\"first.h\", \"saxpy.cl\"]\ndefines = { A = \"1 + 2\" }");
  change("saxpy/saxpy.cl", "a * x", "nonsense * x");
  change("saxpy/saxpy.cu", "blockIdx.x", "nonsense");
  const Results all = results_of(saxpy, 1);
  EXPECT_THAT(reason_in(all, "opencl"), HasSubstr("saxpy/saxpy.cl:3:"));
  EXPECT_THAT(reason_in(all, "cuda"), HasSubstr("saxpy/saxpy.cu(2)"));
}

TEST_P(PairFaults, ACrashCostsOneCase) {
  change("saxpy/saxpy.cu", "y[i] = a", "y[i + (1L << 42)] = a");
  const Results all = results_of(saxpy, 1);
  EXPECT_EQ(case_of(all, "matched", "cuda").status, Status::failed);
  expect_kept(all, "opencl");
}

TEST_P(PairFaults, CheckShowsRacesAndBadAccessesAtTheirLines) {
  if (!GetParam() && !find_program("oclgrind")) GTEST_SKIP() << "oclgrind is not installed";
  const auto faults = [&](const std::string& target, int status) {
    const ProcessResult process = run("twinkern check " + target + " --format json" + devices());
    EXPECT_EQ(process.status, status) << process.out << process.err;
    Strings found;
    const Json json = Json::parse(process.out);
    for (const Json& check_result : json.at("checks")) {
      for (const Json& fault : check_result.at("faults")) {
        for (const Json& place : fault.at("places"))
          add_unique(found, join({fault.at("kind"), place.at("file"), place.at("line").dump(),
                                  place.at("text")},
                                 " "));
      }
    }
    return join(found, "\n");
  };
  EXPECT_EQ(faults("reduction/reduction.toml --size 600", 0), "");
  EXPECT_EQ(faults("fdtd --size 6 --variant matched --api opencl", 0), "");
  const std::string race = faults("transpose/transpose.toml --set width=32 --set height=32", 1);
  EXPECT_THAT(race, HasSubstr("race transpose/transpose.cl 6 if (x < width"));
  EXPECT_THAT(race, HasSubstr("race transpose/transpose.cl 10 if (x < height"));
  EXPECT_THAT(race, Not(HasSubstr(".cu")));

  // The bad access is a read, which no guard zone can detect.
  for (const char* file : {"saxpy/saxpy.cu", "saxpy/saxpy.cl"}) change(file, "x[i]", "x[i + 1]");
  const std::string access = faults("saxpy/saxpy.toml --size 1000", 1);
  EXPECT_THAT(access, HasSubstr("bad-access saxpy/saxpy.cl 3 if (i < n)"));
  EXPECT_THAT(access, HasSubstr("bad-access saxpy/saxpy.cu 3 if (i < n)"));
}

using PairInput = Pairs;
INSTANTIATE_TEST_SUITE_P(Cpu, PairInput, testing::Values(false));

TEST_P(PairInput, AHangCostsOneCase) {
  change("saxpy/saxpy.cl", "  if (i < n)",
         "  while (((volatile __global float*)y)[0] < 2) {}\n  if (i < n)");
  const Results all = results_of(saxpy + " --timeout 15", 1);
  EXPECT_THAT(reason_in(all, "opencl"), HasSubstr("timed out"));
  expect_kept(all, "cuda");
}

TEST_P(PairInput, ACaseThatBreaksARequirementIsSkippedAndAChangedFileIsNotResumed) {
  change("saxpy/saxpy.toml", "block = [256]", "require = \"n % 256 == 0\"");
  const std::string command = "run saxpy/saxpy.toml --api opencl --size 256,300";
  EXPECT_EQ(case_with(results_of(command), "n=300").reason, "the pair file requires n % 256 == 0");
  EXPECT_EQ(job(command + " --resume").status, 0);
  change("saxpy/saxpy.cl", "a * x", "-a * x");
  EXPECT_THAT(job(command + " --resume").err, HasSubstr("has changed since it was timed"));
}

TEST_P(PairInput, CheckThatRunsNoCaseIsNoPass) {
  change("saxpy/saxpy.cu", "  if (i < n)", "  asm(\"pmevent 1;\");\n  if (i < n)");
  const ProcessResult process =
      run("twinkern check saxpy/saxpy.toml --api cuda --cuda-device emulator");
  EXPECT_EQ(process.status, 2);
  EXPECT_THAT(process.err, HasSubstr("nothing could be checked"));
}

}  // namespace
}  // namespace twinkern::test
