#include "core/util/json.hpp"
#include "tests/support/ptx.hpp"
#include "tests/support/small_pairs.hpp"

namespace twinkern::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;

/// A card and the emulator must judge these pairs alike, though a host's C++ compiler would not.
class CudasOwnRules : public SmallPairs {
 protected:
  void prepend_to_cuda(const std::string& text) const {
    write("k.cu", text + '\n' + read_file(path("k.cu")));
  }

  /// Expects the CUDA body to agree with the right port, and to differ from the wrong one.
  void expect_told_apart(const std::string& head, const std::string& cuda, const std::string& right,
                         const std::string& wrong, const std::string& type = "float") const {
    bodies(cuda, right, type);
    prepend_to_cuda(head);
    expect_verified("run k.toml");
    bodies(cuda, wrong, type);
    prepend_to_cuda(head);
    EXPECT_THAT(failure(), HasSubstr("y differs between CUDA and OpenCL"));
  }
};

TEST_P(CudasOwnRules, TheBranchForACudaCompilerIsTaken) {
  expect_told_apart("#ifdef __CUDACC__\n#define OFFSET 7.0f\n#else\n#define OFFSET 0.7f\n#endif",
                    "y[i] = 0.3f * x[i] + OFFSET;", "y[i] = 0.3f * x[i] + 7.0f;",
                    "y[i] = 0.3f * x[i] + 0.7f;");
}

TEST_P(CudasOwnRules, TheDevicesBranchRunsWithItsInlinePtx) {
  expect_told_apart(R"(__host__ __device__ inline float scaled(float x) {
    #ifdef __CUDA_ARCH__
      float v; asm("mul.f32 %0, %1, 0f40400000;" : "=f"(v) : "f"(x)); return v;
    #else
      return 2 * x;
    #endif
    })",
                    "y[i] = scaled(x[i]);", "y[i] = 3 * x[i];", "y[i] = 2 * x[i];");
}

TEST_P(CudasOwnRules, AShiftCountIsClampedWhereOpenclWrapsIt) {
  change("k.toml", R"("y", type = "f32")", R"("y", type = "u32")");
  change("k.toml", R"("x", type = "f32")",
         R"("x", init = { formula = "i % 32 + 1" }, type = "f32")");
  const std::string low_bits = "y[i] = 0x7654321u & ((1u << (int)x[i]) - 1);";
  expect_told_apart("", low_bits, "if (x[i] == 32) y[i] = 0x7654321u; else " + low_bits, low_bits,
                    "unsigned");
}

TEST_P(CudasOwnRules, CooperativeGroupsRun) {
  change("k.toml", "n = 1000 }", "n = 1024 }\nblock = 256");
  expect_told_apart("#include <cooperative_groups.h>",
                    "auto block = cooperative_groups::this_thread_block(); __shared__ float "
                    "row[256]; row[block.thread_rank()] = x[i]; block.sync(); "
                    "y[i] = row[255 - block.thread_rank()];",
                    "y[i] = x[i ^ 255];", "y[i] = x[i];");
}

TEST_P(CudasOwnRules, WhatAKernelPrintsStaysOutOfTheResults) {
  bodies(R"(if (i == 7) printf("thread %d of %d\n", i, n); y[i] = x[i];)", "y[i] = x[i];");
  const ProcessResult process = job("run k.toml --format json");
  EXPECT_EQ(process.status, 0);
  EXPECT_THAT(process.err, HasSubstr("thread 7 of 1000\n"));
  EXPECT_TRUE(Json::accept(process.out));
}

ON_CPU_AND_GPU(CudasOwnRules);

class EmulatedPairs : public CudasOwnRules {
 protected:
  const std::string no_compiler = "TWINKERN_NVRTC=none TWINKERN_NVCC=none TWINKERN_CLANG=none ";
};

TEST_P(EmulatedPairs, TheArchitectureAndOptionsReachTheCodeThatRuns) {
  bodies("y[i] = __CUDA_ARCH__ + i;", "y[i] = 900 + i;");
  expect_verified("run k.toml");
  EXPECT_EQ(results().cases.at(0).kernels.at(0).target, "sm_90");
  EXPECT_THAT(failure(" --arch compute_80"), HasSubstr("800 in CUDA, and 900 in OpenCL"));

  bodies("y[i] = i + 1 + x[i] * 1e-30f * 1e-10f * 1e30f * 1e12f;", "y[i] = i + 1;");
  change("k.toml", "output = true", "output = true, tolerance = { ulps = 0 }");
  expect_verified("run k.toml --cuda-options -ftz=true");
  EXPECT_THAT(failure(), HasSubstr("y differs"));
}

TEST_P(EmulatedPairs, ARefusedInstructionSkipsItsCaseBeforeAnyLaunch) {
  bodies(R"(printf("launched\n"); y[i] = x[i];
            if (n < 0) asm volatile("sust.b.1d.b32.trap [%0, {%1}], {%1};" : : "l"(x), "r"(i));)",
         "y[i] = x[i];");
  const ProcessResult process = job("run k.toml");
  EXPECT_EQ(process.status, 3);
  EXPECT_THAT(process.err, Not(HasSubstr("launched\n")));
  const Results all = results();
  const CaseResult& cuda = case_of(all, "matched", "cuda");
  EXPECT_EQ(cuda.status, Status::skipped);
  for (const CaseResult& result : all.cases) EXPECT_FALSE(result.verification) << result.id;
  const KernelRecord& kernel = cuda.kernels.at(0);
  EXPECT_FALSE(kernel.executed);
  EXPECT_EQ(kernel.opcodes.at("sust.b.1d.b32.trap"), 1U);
  const std::string ptx = read_file(path("out") / present(kernel.ptx));
  const std::string before = ptx.substr(0, ptx.find("sust."));
  EXPECT_THAT(present(cuda.reason),
              AllOf(HasSubstr("sust"),
                    HasSubstr(fmt::format("line {}", 1 + std::ranges::count(before, '\n')))));
}

TEST_P(EmulatedPairs, AFaultFailsItsCaseWithThePlace) {
  bodies("y[i] = x[i + 100000];", "y[i] = x[i];");
  const Results all = results_of("run k.toml", 1);
  EXPECT_THAT(reason_in(all, "cuda"), AllOf(HasSubstr("Invalid global read of size 4"),
                                            HasSubstr("guard zones"), ContainsRegex("line [0-9]")));
  EXPECT_EQ(case_of(all, "matched", "opencl").status, Status::ok);
}

TEST_P(EmulatedPairs, WithNoCompilerGivenPtxRunsAndSourceSaysWhatIsMissing) {
  const std::string command =
      no_compiler + "twinkern run producers/producers.toml --size 999 -o out";
  std::ignore = run(command + on_cpu);
  const Results all = results();
  EXPECT_TRUE(present(case_with(all, "/Triton/").verification).passed());
  EXPECT_EQ(case_with(all, "/CUDA/").status, Status::skipped);
  EXPECT_THAT(present(case_with(all, "/CUDA/").reason), HasSubstr("clang was not found"));
  EXPECT_THAT(run(no_compiler + "twinkern devices").out, HasSubstr("CUDA source on the emulator"));
}

TEST_P(EmulatedPairs, WithOnlyClangWarpFunctionsAndAtomicsRunAndALibraryFunctionIsMissed) {
  const std::string command = "TWINKERN_NVRTC=none TWINKERN_NVCC=none twinkern run -o out" + on_cpu;
  change("k.toml", "n = 1000", "n = 1024");
  bodies(
      "y[i] = 1; atomicAdd(y + i, __shfl_xor_sync(~0U, x[i], 5) + __popc(__ballot_sync(~0U, i & "
      "1)));",
      "y[i] = 1 + (x[i ^ 5] + 16);");
  const ProcessResult process = run(command + "k.toml --no-ceilings");
  EXPECT_EQ(process.status, 0) << process.out << process.err;
  EXPECT_EQ(run(command + "ieee --size 9 --variant matched --no-ceilings").status, 3);
  EXPECT_EQ(case_of(results(), "matched", "cuda").status, Status::skipped);
  EXPECT_THAT(reason_in(results(), "cuda"), HasSubstr("TWINKERN_NVRTC"));
}

TEST_P(EmulatedPairs, OpenclsPtxCrossesToTheEmulator) {
  ASSERT_EQ(
      run("twinkern ptx dump reduction/reduction.toml --size 3000 --api opencl -o d" + devices())
          .status,
      0);
  const Results crossed = results_of("run reduction/reduction.toml --ptx d --api cuda");
  EXPECT_TRUE(crossed.cases.at(0).kernels.at(0).executed);
  EXPECT_FALSE(present(crossed.cases[0].build).crossing.empty());
}

TEST_P(EmulatedPairs, PtxOfNvidiasOpenclIsAContender) {
  write("nvidia.ptx", sample_ptx("opencl_nvidia"));
  write("ez.cu", R"(__global__ void ez(double* e, const double* hx, const double* hy) {
    const int c = 18 * (blockIdx.y * blockDim.y + threadIdx.y) + blockIdx.x * blockDim.x + threadIdx.x + 19;
    e[c] = e[c] - 0.5 * (hx[c + 18] - hx[c]) + 0.5 * (hy[c + 1] - hy[c]);
  })");
  write("ez.toml", R"(kernel = "ez"
    grid = [2, 4]
    block = [8, 4]
    args = [{ name = "e", type = "f64", count = 324, init = "random", output = true },
            { name = "hx", type = "f64", count = 324 }, { name = "hy", type = "f64", count = 324 }]
    contender = [{ source = "ez.cu" }, { source = "nvidia.ptx", api = "cuda" }])");
  expect_verified("run ez.toml");
  change("ez.cu", "- 0.5", "+ 0.5");
  EXPECT_EQ(job("run ez.toml").status, 1);
}

INSTANTIATE_TEST_SUITE_P(Cpu, EmulatedPairs, testing::Values(false));

}  // namespace
}  // namespace twinkern::test
