#include "tests/support/small_pairs.hpp"

namespace twinkern::test {
namespace {

using RoundingRule = SmallPairs;
ON_CPU_AND_GPU(RoundingRule);

TEST_P(RoundingRule, SumsOfBothSignsPassInAnotherOrder) {
  const std::string term = "s += (x[(i + j) % n] - 0.5f) * (x[(3 * i + 7 * j) % n] - 0.5f);";
  bodies("float s = 0; for (int j = 0; j < 256; ++j) " + term + " y[i] = s;",
         "float s = 0; for (int j = 255; j >= 0; --j) " + term + " y[i] = s;");
  expect_verified("run k.toml");
  const Verification verification = present(results().cases.at(0).verification);
  EXPECT_GT(verification.error / verification.ulp, 4);
}

TEST_P(RoundingRule, ALongSerialSumPassesBesideAnExactOneWithNoRealInputToDisturb) {
  bodies("double s = 0; for (int j = 0; j < 4000; ++j) s += 1.0 / (i + j + 1); y[i] = s;",
         "float s = 0; for (int j = 0; j < 4000; ++j) s += 1.0f / (i + j + 1); y[i] = s;");
  const ProcessResult process = job("run k.toml --format markdown");
  EXPECT_EQ(process.status, 0) << process.out;
  EXPECT_THAT(process.out, HasSubstr("CUDA's PTX has f64 arithmetic, and OpenCL's has f32"));
}

TEST_P(RoundingRule, TheLibrariesOwnFunctionsPassWhereTheyCancel) {
  bodies("y[i] = sinf(0.01f * (i + 1)) - sinf(0.01f * i) + (expf(x[i] / 64) - 1) / 1024;",
         "y[i] = sin(0.01f * (i + 1)) - sin(0.01f * i) + (exp(x[i] / 64) - 1) / 1024;");
  const ProcessResult process = job("run k.toml");
  EXPECT_EQ(process.status, 0) << process.out;
  EXPECT_THAT(process.out, Not(HasSubstr("like for like")));
}

TEST_P(RoundingRule, AValueIsNotJudgedByItsLargeNeighbours) {
  bodies("y[i] = x[i] < 0.6f ? 1e30f : x[i];", "y[i] = x[i] < 0.6f ? 1e30f : -1000000.0f;");
  EXPECT_THAT(failure(), HasSubstr("All of them are -1000000 in OpenCL."));
  append("tolerance = 1e-5\n");
  EXPECT_THAT(failure(), HasSubstr("the tolerance allows"));
}

TEST_P(RoundingRule, SmallRatesThatAreZeroedFailBesideLargeOnes) {
  bodies("y[i] = expf(-40 * x[i] * x[i] * x[i]);",
         "y[i] = x[i] > 0.9f ? 0 : exp(-40 * x[i] * x[i] * x[i]);");
  EXPECT_THAT(failure(), HasSubstr("All of them are 0 in OpenCL."));
}

TEST_P(RoundingRule, AHeatStencilPassesRegroupedAndFailsWithTheWrongSign) {
  change("k.toml", R"("x", type = "f32",)", R"("x", range = [330, 330.002], type = "f32",)");
  const std::string cells = "const float l = x[(i + n - 1) % n], c = x[i], r = x[(i + 1) % n]; ";
  const std::string plain = cells + "y[i] = c + 0.2f * (l + r - 2 * c);";
  bodies(plain, cells + "y[i] = 0.6f * c + 0.2f * l + 0.2f * r;");
  expect_verified("run k.toml");
  bodies(plain, cells + "y[i] = c - 0.2f * ((l - c) + (r - c));");
  EXPECT_THAT(failure(), HasSubstr("y differs between CUDA and OpenCL"));
}

TEST_P(RoundingRule, ErrorsThatEachPassFailWhereAllLeanOneWay) {
  bodies("y[i] = 1 + x[i];", "y[i] = as_float(as_int(1 + x[i]) + 4);");
  EXPECT_THAT(failure(), HasSubstr("they lean one way"));
  bodies("y[i] = 1 + x[i];", "y[i] = as_float(as_int(1 + x[i]) + (i % 2 ? 4 : -4));");
  expect_verified("run k.toml");
}

TEST_P(RoundingRule, OneTermMissingFromALongSumFails) {
  const std::string rest = "; j < 6000; ++j) s += x[(i + j) % n]; y[i] = s;";
  bodies("float s = 0; for (int j = 0" + rest, "float s = 0; for (int j = 1" + rest);
  EXPECT_THAT(failure(), HasSubstr("y differs"));
}

TEST_P(RoundingRule, ASmallFactorOnALongSumIsNeverVerified) {
  const std::string sum = "float s = 0; for (int j = 0; j < 20000; ++j) s += x[(i + j) % n]; ";
  bodies(sum + "y[i] = s / 20000;", sum + "y[i] = s / 19999;");
  EXPECT_THAT(job("run k.toml").status, testing::AnyOf(1, 3));
  EXPECT_FALSE(results().cases.at(0).verification.value_or(Verification{1, 0}).passed());
}

TEST_P(RoundingRule, TheBiasOfRegroupedConstantsPassesOverManyLaunches) {
  bodies("y[i] = x[i] = x[i] / 1.001f;", "y[i] = x[i] = x[i] * (1 / 1.001f);");
  append("repeat = 300\n");
  expect_verified("run k.toml");
}

TEST_P(RoundingRule, AFewValuesThatRintTipsPassAndTruncationFails) {
  bodies("y[i] = rintf(x[i] / 0.0001f);", "y[i] = rint(x[i] * 10000);");
  expect_verified("run k.toml --size 30000");
  EXPECT_EQ(present(results().cases.at(0).verification).error, 1);
  bodies("y[i] = rintf(x[i] * 10000);",
         "y[i] = i < 20 ? trunc(x[i] * 10000) : rint(x[i] * 10000);");
  EXPECT_THAT(failure(" --size 30000"), HasSubstr("y differs"));
}

TEST_P(RoundingRule, RoundingToAnIntegerMayTipAValueWithNoRealInputToDisturb) {
  change("k.toml", R"("y", type = "f32")", R"("y", type = "i32")");
  // A side in f64 hardly changes with the rounding mode, so the other side's rounding alone must
  // explain the difference.
  for (const auto& [cuda, opencl] :
       {std::pair{"__float2int_rn(i / 0.3137f)", "convert_int_sat_rte(i / (double)0.3137f)"},
        {"llrint(i / (double)0.3137f)", "convert_int2_rte((float2)(1, i / 0.3137f)).y"},
        {"nearbyint(i / (double)0.3137f)", "rint(rint(i / 0.3137f))"}}) {
    bodies(fmt::format("y[i] = {};", cuda), fmt::format("y[i] = {};", opencl), "int");
    expect_verified("run k.toml --size 20000");
    EXPECT_EQ(present(results().cases.at(0).verification).error, 1) << cuda;
  }
}

TEST_P(RoundingRule, RintInAHeaderLeavesNoRoomForAnErrorOfOne) {
  change("k.toml", R"("y", type = "f32")", R"("y", type = "i32")");
  write("whole.h", "#define WHOLE(v) rint(v)\n");
  bodies("y[i] = WHOLE(x[i] * 100);", "y[i] = WHOLE(x[i] * 100) + (i % 500 == 7);", "int");
  for (const char* source : {"k.cu", "k.cl"})
    write(source, "#include \"whole.h\"\n" + read_file(path(source)));
  EXPECT_THAT(failure(), HasSubstr("in 2 of 1000 values"));
}

TEST_P(RoundingRule, ATieOfAComparisonIsNotVerifiedBesideRint) {
  change("k.toml", R"("x", type = "f32",)", R"("x", init = 0.3, type = "f32",)");
  const std::string left = "y[i] = (i == 5 ? x[i] : 0) ";
  const std::string right = " 0.3f ? rint(x[i] + i) : 0.5f;";
  bodies(left + "<" + right, left + "<=" + right);
  EXPECT_THAT(unverified_reason(), HasSubstr("the first at index 5, which lie on a threshold"));
}

TEST_P(RoundingRule, ThePrecisionOfACalledFunctionIsNamed) {
  bodies("y[i] = tenth(x[i]);", "y[i] = x[i] * 0.1f;");
  write("k.cu", "__device__ __noinline__ float tenth(float v) { return v * 0.1; }\n" +
                    read_file(path("k.cu")));
  EXPECT_THAT(job("run k.toml --format markdown").out,
              HasSubstr("CUDA's PTX has f64 arithmetic, and OpenCL's has f32"));
}

// Only PoCL's way of switching can be refused by a source.
using RoundingRuleOnPocl = RoundingRule;
INSTANTIATE_TEST_SUITE_P(Cpu, RoundingRuleOnPocl, testing::Values(false));

TEST_P(RoundingRuleOnPocl, ASideThatCannotBeSwitchedIsNotFailedForASmallError) {
  const auto bodies_unswitched = [&](const std::string& cuda, const std::string& opencl,
                                     const std::string& type) {
    bodies(cuda, opencl, type);
    write("k.cl", "#ifdef TK_SET_ROUNDING\n#error\n#endif\n" + read_file(path("k.cl")));
  };
  const std::string terms =
      " s = 0; for (int j = 0; j < 4000; ++j) s += 1.0f / (i + j + 1); y[i] = s";
  bodies_unswitched("double" + terms + ";", "float" + terms + ";", "float");
  EXPECT_THAT(unverified_reason(), HasSubstr("could not be switched in OpenCL"));
  bodies_unswitched("double" + terms + ";", "float" + terms + " * 1.001f;", "float");
  EXPECT_THAT(failure(), HasSubstr("y differs"));

  change("k.toml", R"("y", type = "f32")", R"("y", type = "i32")");
  change("k.toml", "n = 1000", "n = 20000");
  bodies_unswitched("y[i] = rint(i / (double)0.3137f);", "y[i] = rint(i / 0.3137f);", "int");
  EXPECT_THAT(unverified_reason(), testing::AllOf(HasSubstr("differs by 1 in"),
                                                  HasSubstr("could not be switched in OpenCL")));
  bodies_unswitched("y[i] = i;", "y[i] = i == 7 ? 9 : i;", "int");
  EXPECT_THAT(failure(), HasSubstr("The largest difference is 2."));
}

TEST_P(RoundingRule, AFaultAtOneExactInputIsNoNoise) {
  change("k.toml", R"("x", type = "f32",)", R"("x", init = "iota", type = "f32",)");
  bodies("y[i] = x[i] < 500 ? 1.5f : 2.5f;", "y[i] = x[i] <= 500 ? 1.5f : 2.5f;");
  EXPECT_THAT(failure(), HasSubstr("in 1 of 1000 values"));
}

TEST_P(RoundingRule, SinglePrecisionInsideADoubleKernelFails) {
  change("k.toml", R"("y", type = "f32")", R"("y", type = "f64")");
  bodies("y[i] = sqrt(x[i] + 0.1);", "y[i] = sqrt((float)(x[i] + 0.1));", "double");
  EXPECT_THAT(failure(), HasSubstr("y differs"));
}

TEST_P(RoundingRule, HalfPrecisionIsHeldToItsLastBits) {
  write("k.toml", R"(opencl = "k.cl"
    kernel = "k"
    threads = [256]
    args = [{ name = "y", type = "f16", count = 256, expect = 1 }])");
  write("k.cl", "kernel void k(global half* y) { vstore_half(1.01f, get_global_id(0), y); }");
  EXPECT_THAT(reason_in(results_of("run k.toml", 1), "opencl"),
              HasSubstr("The largest error is 10 ulps, where rounding allows 4 ulps."));
}

TEST_P(RoundingRule, AnIntegerMayDifferOnlyWhereRoundingTipsIt) {
  change("k.toml", R"("y", type = "f32")", R"("y", type = "i32")");
  const std::string size = " --size 20000";
  bodies("y[i] = x[i] * 100000 / 3;", "y[i] = x[i] / 3 * 100000;", "int");
  expect_verified("run k.toml" + size);
  EXPECT_EQ(present(results().cases.at(0).verification).error, 1);
  bodies("y[i] = x[i] * 100000 / 3;", "y[i] = x[i] * 100000 / 3 + (i == 77 ? 3 : 0);", "int");
  EXPECT_THAT(failure(size),
              testing::AllOf(HasSubstr("The largest difference is 3."), Not(HasSubstr("ulp"))));
}

TEST_P(RoundingRule, TheLastBitOfAHugeAngleDoesNotVerifyAWrongReduction) {
  change("k.toml", R"("x", type = "f32",)", R"("x", range = [1e5, 1e12], type = "f32",)");
  const std::string cuda = "y[i] = sinf(x[i]) + 2 * cosf(x[i]) + powf(x[i], 0.1f);";
  bodies(cuda, "y[i] = sin(x[i]) + (2 * cos(x[i]) + pow(x[i], 0.1f));");
  expect_verified("run k.toml");
  bodies(cuda, "y[i] = sin(fmod(x[i], 6.2831853f)) + (2 * cos(x[i]) + pow(x[i], 0.1f));");
  // Among many values one is likely to exceed its allowance, whereas a few may all be within it.
  for (const std::string count : {"128", "1000"})
    EXPECT_THAT(job("run k.toml --set n=" + count).status, testing::AnyOf(1, 3)) << count;
}

TEST_P(RoundingRule, WhatOnlyTheLastBitOfAnInputExplainsIsNotVerified) {
  change("k.toml", R"("x", type = "f32",)", R"("x", range = [1e5, 1e6], type = "f32",)");
  bodies("y[i] = x[i] - 8 * floorf(x[i] / 8);",
         "y[i] = x[i] - 8 * floor(x[i] / 8) + x[i] * 1e-8f;");
  EXPECT_THAT(unverified_reason(), HasSubstr("the last bit of an input moves it as far"));
}

TEST_P(RoundingRule, ChaosIsNeitherVerifiedNorWrong) {
  const std::string start = "float v = x[i]; for (int j = 0; j < 200; ++j) v = ";
  bodies(start + "3.99f * v * (1 - v); y[i] = v;", start + "3.99f * (v - v * v); y[i] = v;");
  EXPECT_THAT(unverified_reason(), HasSubstr("rounding alone moves it as far"));
}

}  // namespace
}  // namespace twinkern::test
