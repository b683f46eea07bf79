// These tests cover what a user of a pair file reads first, and the commands that it advises.
#include "tests/support/small_pairs.hpp"

namespace twinkern::test {
namespace {

using testing::StartsWith;

class Answers : public SmallPairs {
 protected:
  static void expect_short(const ProcessResult& process) {
    EXPECT_LE(std::ranges::count(process.out, '\n'), 15) << process.out;
  }

  static std::string advised_command(const ProcessResult& process) {
    for (const std::string& line : split(process.out, '\n')) {
      if (line.starts_with("Next")) return line.substr(line.find("twinkern "));
    }
    return "";
  }
};
ON_CPU_AND_GPU(Answers);

TEST_P(Answers, ARightPortIsCalledRightInAShortReport) {
  const ProcessResult process = job(saxpy);
  EXPECT_THAT(process.out,
              StartsWith("The port of saxpy is right: CUDA and OpenCL give the same outputs"));
  EXPECT_THAT(advised_command(process), HasSubstr(" saxpy/saxpy.toml --size 1000"));
  expect_short(process);
  EXPECT_THAT(job(saxpy + " --verbose").out, HasSubstr("y against OpenCL's, every value"));
}

TEST_P(Answers, AWrongPortIsCalledWrongWithOneReasonAndACommandThatRuns) {
  bodies("y[i] = 2 * x[i];", "y[i] = 2.1f * x[i];");
  const ProcessResult process = job("run k.toml");
  EXPECT_THAT(process.out, StartsWith("The port, or its original, is WRONG"));
  EXPECT_EQ(process.out.find("y differs"), process.out.rfind("y differs"));
  expect_short(process);
  EXPECT_THAT(run(advised_command(process)).out, HasSubstr("mul"));
}

using AnswersOnCpu = Answers;
INSTANTIATE_TEST_SUITE_P(Cpu, AnswersOnCpu, testing::Values(false));

TEST_P(AnswersOnCpu, TheAdvisedCommandTakesOneProblemOfASweep) {
  for (const char* sizes :
       {"", " --size 300,400", " --set n=300,400", " --size 300 --block 32,64"}) {
    const std::string command = advised_command(job(std::string("run saxpy/saxpy.toml") + sizes));
    EXPECT_THAT(command, StartsWith("twinkern check saxpy/saxpy.toml"));
    EXPECT_THAT(command, Not(testing::ContainsRegex("[0-9],[0-9]")));
    const ProcessResult checked = run(command);
    EXPECT_TRUE(checked.status == 0 || !find_program("oclgrind")) << command << checked.err;
  }
}

TEST_P(AnswersOnCpu, OneContenderAloneIsNeverCalledRight) {
  bodies("y[i] = x[i];", "y[i] = x[i];");
  EXPECT_THAT(job("run k.toml --api cuda --block 32,64").out, StartsWith("NOT VERIFIED"));
}

TEST_P(AnswersOnCpu, WhatIsNotComparedStandsInTheAnswer) {
  bodies("y[i] = x[i]; x[i] = 1;", "y[i] = x[i]; x[i] = 2;");
  change("k.toml", R"({ name = "x",)", R"({ name = "x", scratch = true,)");
  EXPECT_THAT(job("run k.toml").out, HasSubstr("same outputs. Not compared, as scratch: x."));

  bodies("if (i < 750) y[i] = 2 * x[i];", "if (i < 750) y[i] = 2 * x[i];");
  change("k.toml", "output = true", R"(output = true, init = "random")");
  EXPECT_THAT(replace_all(job("run k.toml").out, "\n", " "),
              HasSubstr("Not tested, as no kernel changes it: 25% of y."));
}

TEST_P(AnswersOnCpu, GuessesThatLeaveAnOutputPartlyUnwrittenVerifyNothing) {
  bodies("if (i < 750) y[i] = 2 * x[i];", "if (i < 750) y[i] = 2 * x[i];");
  change("k.toml", "output = true", R"(output = true, init = "random")");
  append("# GUESS\n");
  EXPECT_THAT(unverified_reason(), HasSubstr("no kernel changes 25% of y, so the guessed values"));
}

TEST_P(Answers, GuessesScratchAndMixedPrecisionFitInAShortReport) {
  bodies("y[i] = 0.1 * x[i]; x[i] = 1;", "y[i] = 0.1f * x[i]; x[i] = 2;");
  change("k.toml", R"({ name = "x",)", R"({ name = "x", scratch = true,)");
  append("# GUESS\n");
  const ProcessResult process = job("run k.toml");
  EXPECT_THAT(replace_all(process.out, "\n", " "),
              testing::AllOf(HasSubstr("as scratch: x."), HasSubstr("the pair file says GUESS."),
                             HasSubstr("different precisions")));
  expect_short(process);
}

class AtomicOrder : public SmallPairs {
 protected:
  /// The port walks its input backwards, so that the order differs even where threads take turns.
  void compaction(const std::string& ported_value) const {
    change(
        "k.toml", "output = true },",
        R"(output = true, init = "zeros" }, { name = "c", type = "i32", count = 1, init = "zeros" },)");
    write("k.cu",
          "__global__ void k(const float* x, float* y, int* c, int n) {\n"
          "  const int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
          "  if (i < n && x[i] > 0.5f) y[atomicAdd(c, 1)] = x[i];\n}\n");
    write("k.cl",
          "__kernel void k(__global const float* x, __global float* y, __global int* c, int n) {\n"
          "  const int i = n - 1 - get_global_id(0);\n"
          "  if (i >= 0 && x[i] > 0.5f) y[atomic_inc(c)] = " +
              ported_value + ";\n}\n");
  }

  /// Gives the counter's calls other names, which `cuda` and `opencl` define.
  void call_counter_by_macro(const std::string& cuda, const std::string& opencl) const {
    change("k.cu", "atomicAdd(c, 1)", "PLACE(c)");
    change("k.cu", "__global__", cuda + "\n__global__");
    change("k.cl", "atomic_inc(c)", "PLACE(c)");
    change("k.cl", "__kernel", opencl + "\n__kernel");
  }

  void sort_output() const {
    change("k.toml", "output = true,", R"(output = true, compare = "sorted",)");
  }
};
ON_CPU_AND_GPU(AtomicOrder);

TEST_P(AtomicOrder, ARightPortDoesNotFailAndIsVerifiedOnceSorted) {
  compaction("x[i]");
  EXPECT_THAT(unverified_reason(), HasSubstr("y has the same values in another order"));
  sort_output();
  expect_verified("run k.toml");
}

TEST_P(AtomicOrder, AWrongPortNeverPasses) {
  compaction("1.01f * x[i]");
  EXPECT_THAT(job("run k.toml --set n=50000").status, testing::AnyOf(1, 3));
  sort_output();
  EXPECT_THAT(failure(), HasSubstr("sorted y differs"));
}

TEST_P(AtomicOrder, TheCounterIsFoundInAHeaderAndInACallsArgument) {
  compaction("x[i]");
  write("a.h", "#define PLACE(c) max(0, \\\n  atomicAdd(c, 1))\n");
  write("b.h", "int PLACE(__global int* c) { return\n  (int)atomic_inc(c); }\n");
  call_counter_by_macro("#include \"a.h\"", "#include \"b.h\"");
  EXPECT_THAT(unverified_reason(), HasSubstr("y has the same values in another order"));
}

TEST_P(AtomicOrder, AWrongPortNeverPassesWhereTheSourceHidesTheCounter) {
  compaction("1.01f * x[i]");
  call_counter_by_macro("#define PLACE(c) atomic##Add(c, 1)", "#define PLACE(c) atomic_##inc(c)");
  EXPECT_THAT(job("run k.toml --set n=50000").status, testing::AnyOf(1, 3));
}

TEST_P(AtomicOrder, AtomicSumsOfRealsAreVerifiedThoughTheyDrift) {
  change("k.toml", "output = true }", R"(output = true, init = "zeros", writes = 1 })");
  for (const std::string bin : {"0", "i / 20"}) {
    bodies("atomicAdd(&y[" + bin + "], x[i] - 0.5f);",
           "for (int tries = 0, done = 0; tries < 100000 && !done; ++tries) {"
           " volatile __global int* sum = (volatile __global int*)&y[" +
               bin +
               "];"
               " const int old = *sum;"
               " done = atomic_cmpxchg(sum, old, as_int(as_float(old) + (x[i] - 0.5f))) == old; }");
    expect_verified("run k.toml --set n=4000");
  }
}

TEST_P(AtomicOrder, AMirroredHistogramIsWrong) {
  compaction("x[i]");
  change("k.toml", "count = 1,", "count = 8,");
  change("k.cu", "y[atomicAdd(c, 1)] = x[i];",
         "{ y[i] = x[i]; if (i < n) atomicAdd(&c[(int)(8 * x[i] * x[i])], 1); }");
  change("k.cl", "y[atomic_inc(c)] = x[i];",
         "{ y[i] = x[i]; atomic_inc(&c[7 - (int)(8 * x[i] * x[i])]); }");
  EXPECT_THAT(failure(), HasSubstr("c differs"));
}

TEST_P(AtomicOrder, AnotherOrderWithoutAtomicsIsWrong) {
  bodies("y[i] = x[i];", "y[n - 1 - i] = x[i];");
  EXPECT_THAT(failure(), HasSubstr("y differs"));
}

}  // namespace
}  // namespace twinkern::test
