#include "tests/support/small_pairs.hpp"

namespace twinkern::test {
namespace {

class ExplainedPairs : public SmallPairs {
 protected:
  /// The second kernel of the sequence takes its shared memory as an argument in OpenCL.
  void write_sequence() const {
    write(
        "s.cu",
        R"(__global__ void fill(float* y) { y[blockIdx.x * 64 + threadIdx.x] = threadIdx.x + gridDim.x; }
__global__ void turn(float* y) {
  __shared__ float own[3], tile[64];
  own[0] = blockIdx.x;
  tile[threadIdx.x] = y[blockIdx.x * 64 + threadIdx.x];
  __syncthreads();
  y[blockIdx.x * 64 + threadIdx.x] = tile[63 - threadIdx.x] + own[0];
})");
    write(
        "s.cl",
        R"(kernel void fill(global float* y) { y[get_global_id(0)] = get_local_id(0) + get_num_groups(0); }
kernel void turn(global float* y, local float* tile) {
  local float own[3];
  own[0] = get_group_id(0);
  tile[get_local_id(0)] = y[get_group_id(0) * 64 + get_local_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  y[get_group_id(0) * 64 + get_local_id(0)] = tile[63 - get_local_id(0)] + own[0];
})");
    write("s.toml", R"(cuda = "s.cu"
opencl = "s.cl"
grid = [2048]
block = [64]
args = [{ name = "y", type = "f32", count = 131072, output = true }, { name = "tile", type = "f32", count = 64, local = true }]
launch = [{ kernel = "fill", args = ["y"] }, { kernel = "turn", repeat = 3, cuda = { args = ["y"] } }]
)");
  }
};

INSTANTIATE_TEST_SUITE_P(Cpu, ExplainedPairs, testing::Values(false));
INSTANTIATE_TEST_SUITE_P(Gpu, ExplainedPairs, testing::Values(true));

TEST_P(ExplainedPairs, RunTimesEachKernelOfASequenceAndKeepsTheDriversCode) {
  write_sequence();
  const ProcessResult process = job("run s.toml --verbose");
  ASSERT_EQ(process.status, 0) << process.out << process.err;
  EXPECT_THAT(process.out, HasSubstr(": each kernel"));
  const Results all = results();
  const CaseResult& opencl = case_with(all, "/opencl/");
  EXPECT_EQ(present(opencl.kernels.at(0).time).launches, 1U);
  EXPECT_EQ(present(opencl.kernels.at(1).time).launches, 3U);
  EXPECT_GT(present(opencl.kernels.at(1).time).all_s, 0);
  for (const CaseResult& result : all.cases) {
    ASSERT_EQ(result.kernels.at(1).sass.has_value(), GetParam());
    if (!GetParam()) continue;
    EXPECT_TRUE(present(result.kernels[1].sass).from_driver &&
                present(result.kernels[1].sass).executed);
    EXPECT_TRUE(present(result.kernels[1].resources).from_loaded_kernel);
    EXPECT_GT(present(present(result.kernels[1].resources).occupancy), 0);
  }
}

TEST_P(ExplainedPairs, ProfileGivesEachSidesOwnLines) {
  write_sequence();
  const ProcessResult process = job("profile s.toml");
  ASSERT_EQ(process.status, 0) << process.out << process.err;
  EXPECT_THAT(process.out, testing::AllOf(HasSubstr("s.cu:7"), HasSubstr("s.cl:7")));
  for (const CaseResult& result : results().cases) {
    const Profile& profile = present(result.profile);
    EXPECT_EQ(profile.has_samples(), GetParam()) << profile.no_samples_reason.value_or("");
    const std::vector<LineProfile>& lines = profile.kernels.at(1).lines;
    const auto store = std::ranges::find(lines, 7, &LineProfile::line);
    ASSERT_NE(store, lines.end());
    EXPECT_THAT(store->text, HasSubstr("tile[63 - "));
    EXPECT_GT(store->instructions, 0U);
    // Each of the 4,096 warps stores 128 bytes, in sectors of 32.
    EXPECT_EQ(store->global_sectors, GetParam() ? 4U * 4096 : 0U);
    EXPECT_THAT(profile.remarks, Not(testing::Contains(HasSubstr("turn is not"))));
  }
  ASSERT_EQ(run("twinkern report out -o page.html").status, 0);
  EXPECT_THAT(read_file(path("page.html")),
              testing::AllOf(HasSubstr("OpenCL, turn, line by line"), HasSubstr("BAR.SYNC")));
}

TEST_P(ExplainedPairs, APatchIsForOneGapAndReplacesNoOtherFile) {
  bodies("y[i] = x[i];", "y[i] = x[i];");
  EXPECT_THAT(job("explain k.toml --set n=8,9 --patch p.diff").err,
              HasSubstr("a patch is for one gap, and these options make 2"));
  EXPECT_THAT(job("explain k.toml --patch k.cl").err,
              HasSubstr("k.cl is already there, and is no patch"));
  EXPECT_THAT(job("explain k.toml --patch p.diff --split-only").err,
              HasSubstr("--split-only: leaves out"));
  EXPECT_THAT(job("explain k.toml --experiment-time soon").err,
              HasSubstr("--experiment-time: 'soon'"));
}

using SuspectedPairs = SmallPairs;
INSTANTIATE_TEST_SUITE_P(Cpu, SuspectedPairs, testing::Values(false));

TEST_P(SuspectedPairs, WithoutAGpuSuspectsAreNamedAtTheirLinesAndCalledUntested) {
  bodies("y[i] = x[i] * 0.3 + x[0];", "y[i] = x[i] * 0.3f + x[0];");
  const ProcessResult process = job("explain k.toml --patch p.diff");
  ASSERT_EQ(process.status, 0) << process.out << process.err;
  EXPECT_THAT(process.out, HasSubstr("\nThe gap is not measured"));
  EXPECT_THAT(process.out, testing::AllOf(HasSubstr("are untested"),
                                          HasSubstr("1. CUDA, k.cu:3  through 0.3,")));
  EXPECT_THAT(process.err, HasSubstr("p.diff is not written"));
  const Results all = results();
  const Explanation& explanation = all.explanations.at(0);
  EXPECT_FALSE(explanation.explained);
  EXPECT_THAT(explanation.remedies, testing::IsEmpty());
  EXPECT_EQ(explanation.suspects.at(0).executed, 4U * 1000) << "three conversions and an fma";
  EXPECT_EQ(results_to_json(all), read_file(path("out/results.json")));
}

using MachineCode = ExplainedPairs;
INSTANTIATE_TEST_SUITE_P(Gpu, MachineCode, testing::Values(true));

TEST_P(MachineCode, OpenClsOwnCubinRunsUnderCudaWithItsLocalArguments) {
  write_sequence();
  const Results all = results_of("explain s.toml --split-only");
  const Explanation& explanation = all.explanations.at(0);
  const CaseResult& reassembled = find_case(all, explanation.b_reassembled);
  EXPECT_TRUE(present(reassembled.verification).passed());
  EXPECT_EQ(present(reassembled.kernels.at(1).sass).assembler, "OpenCL's driver");
  EXPECT_EQ(present(reassembled.kernels.at(1).sass).instructions,
            present(find_case(all, explanation.b).kernels.at(1).sass).instructions);
  EXPECT_TRUE(present(explanation.device).assembler);
}

TEST_P(MachineCode, WithoutTheDriversCachePtxasStandsInUnderItsName) {
  bodies("y[i] = x[i];", "y[i] = x[i];");
  ASSERT_EQ(run("CUDA_CACHE_DISABLE=1 CUDA_CACHE_PATH=empty twinkern explain k.toml --split-only "
                "--budget 0.01 --no-ceilings -o out")
                .status,
            0);
  const Results all = results();
  const SassRecord& sass = present(find_case(all, all.explanations.at(0).b).kernels.at(0).sass);
  EXPECT_THAT(sass.assembler, HasSubstr("ptxas"));
  EXPECT_FALSE(sass.executed);
  EXPECT_FALSE(present(all.explanations[0].device).assembler);
}

TEST_P(MachineCode, WithoutCountersTheProfileSaysHowToGetThemAndCountsInstructions) {
  bodies("y[i] = x[i];", "y[i] = x[i];");
  write("ncu", "#!/bin/sh\necho '==ERROR== ERR_NVGPUCTRPERM - no permission'\nexit 1\n");
  const ProcessResult process =
      run("chmod +x ncu; TWINKERN_NCU=./ncu twinkern profile k.toml --api opencl --budget 0.01 "
          "--no-ceilings");
  EXPECT_EQ(process.status, 0);
  EXPECT_THAT(process.out, testing::AllOf(HasSubstr("NVreg_Restrict"), HasSubstr("k.cl:3")));
}

}  // namespace
}  // namespace twinkern::test
