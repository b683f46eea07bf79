#include "backends/compilers/nvrtc.hpp"
#include "backends/compilers/toolkit.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/pairs.hpp"

namespace twinkern::test {
namespace {

const std::string small = " fdtd --variant matched --size 18 -o out ";

/// Returns a toolkit in which compute_60 can be reached only by retargeting, or "" where there is
/// none.
std::string cuda_13() {
  for (const Path& root : toolkit_roots()) {
    try {
      if (!root.empty() && find_nvrtc({90, {}, root})->architectures().at(0) > 70) return root;
    } catch (const Unsupported&) {
      continue;
    }
  }
  return "";
}

void expect_scheduling(const Results& all) {
  for (const CaseResult& result : all.cases) {
    const bool is_old = result.id.find("compute_60") != std::string::npos;
    EXPECT_EQ(result.observations, (Params{{"passes", is_old ? 0 : 8},
                                           {"scheduling", is_old ? "lockstep" : "independent"}}))
        << result.id;
  }
}

class Settings : public InFolder {
 protected:
  void SetUp() override {
    try {
      find_nvrtc({});
      for (const char* name : {"nvcc", "ptxas", "nvdisasm"}) find_toolkit_programs(name);
    } catch (const Unsupported& error) {
      GTEST_SKIP() << error.what();
    }
  }
};

TEST_F(Settings, EachGetsItsCountsResourcesAndLikeness) {
  const ProcessResult process =
      run("twinkern run" + small +
          "--cuda-options '' --cuda-options '-D UNUSED=1' --cuda-options -fmad=false "
          "--opencl-options= --opencl-options -cl-fast-relaxed-math --format csv" +
          on_cpu);
  ASSERT_EQ(process.status, 0) << process.err;
  EXPECT_THAT(
      process.out,
      HasSubstr(",first_sass,first_verdict,occupancy,registers,sass_instructions,contender\n"));
  const Results all = results();
  ASSERT_EQ(all.cases.size(), 5U);
  EXPECT_EQ(all.cases[0].id, "fdtd/matched/cuda/size=18/precision=f64");
  EXPECT_EQ(all.comparisons.size(), 3 * 2 + 2 + 1U);
  EXPECT_EQ(against_first(all, case_with(all, "UNUSED")).ptx, CodeSimilarity::identical);
  EXPECT_EQ(against_first(all, case_with(all, "UNUSED")).sass, CodeSimilarity::identical);
  const CaseResult& unfused = case_with(all, "/options=-fmad=false");
  EXPECT_EQ(against_first(all, unfused).sass, CodeSimilarity::different);
  const KernelRecord& ez = unfused.kernels.at(2);
  EXPECT_FALSE(ez.opcodes.contains("fma.rn.f64"));
  EXPECT_GT(present(ez.sass).instructions, present(all.cases[0].kernels.at(2).sass).instructions);
  EXPECT_THAT(read_file(path("out") / present(ez.sass).path), HasSubstr("DMUL"));
  EXPECT_GT(present(ez.resources).registers, 8U);
}

TEST_F(Settings, CompilersAndBlocksAreAxes) {
  const ProcessResult process = run(
      "twinkern run" + small + "--api cuda --compiler nvrtc,nvcc,clang --block 16x16,4x4" + on_cpu);
  ASSERT_EQ(process.status, 0) << process.err;
  EXPECT_THAT(process.out, HasSubstr("settings in CUDA"));
  const Results all = results();
  for (const std::string name : {"nvrtc", "nvcc", "clang"}) {
    const KernelRecord& kernel = case_with(all, "block=4x4/compiler=" + name).kernels.at(0);
    EXPECT_THAT(lower(present(kernel.producer)), testing::StartsWith(name));
    // An sm_90 multiprocessor holds 32 blocks and 64 warps, and each block here is one warp.
    EXPECT_EQ(present(kernel.resources).occupancy, 0.5);
  }
}

TEST_F(Settings, Cuda12CompilesForTheDroppedArchitectures) {
  if (run("twinkern devices | grep 'compute_70: NVRTC'").status != 0)
    GTEST_SKIP() << "there is no CUDA 12";
  ASSERT_EQ(
      run("twinkern run" + small + "--api cuda --arch compute_60:sm_70,compute_70:sm_70" + on_cpu)
          .status,
      0);
  const Results all = results();
  const KernelRecord& kernel = all.cases.at(0).kernels.at(0);
  EXPECT_EQ(kernel.target, "sm_60");
  EXPECT_THAT(present(kernel.producer), testing::MatchesRegex("NVRTC 1[12]\\.[0-9]"));
  EXPECT_EQ(present(kernel.sass).architecture, "sm_70");
  EXPECT_EQ(all.comparisons.at(0).ptx, CodeSimilarity::other_target);
  const ProcessResult diff =
      run("twinkern ptx diff handshake --size 8,9 --api cuda --arch compute_60,compute_70 --sass");
  EXPECT_THAT(diff.out, testing::AllOf(HasSubstr("for sm_70"), HasSubstr("YIELD")));
}

TEST_F(Settings, WithoutCuda12TheTargetIsRewrittenAndPtxasRefusesWhatItLacks) {
  const std::string toolkit = cuda_13();
  if (toolkit.empty()) GTEST_SKIP() << "there is no CUDA 13";
  const std::string old = " --api cuda --toolkit " + toolkit + " --arch compute_60";
  const ProcessResult process =
      run("twinkern run handshake -v -o out" + old + ",compute_75" + on_cpu);
  ASSERT_EQ(process.status, 0) << process.err;
  EXPECT_THAT(process.out, HasSubstr("retargeted from compute_75"));
  const Results all = results();
  expect_scheduling(all);
  EXPECT_THAT(all.cases.at(0).flags, testing::Contains(Flag::retargeted));
  EXPECT_THAT(all.cases.at(1).flags, Not(testing::Contains(Flag::retargeted)));
  EXPECT_THAT(read_file(path("out") / present(all.cases[0].kernels.at(0).ptx)),
              HasSubstr(".target sm_60\n"));
  write_file(path("volta.h"), "extern \"C\" __global__ void volta() { __nanosleep(1); }\n");
  EXPECT_EQ(
      run("twinkern run handshake -o out --cuda-options --pre-include=$PWD/volta.h" + old + on_cpu)
          .status,
      1);
  EXPECT_THAT(present(results().cases.at(0).reason), HasSubstr("requires .target sm_70"));
}

TEST_F(Settings, ACubinOrAnAssemblersOptionShowsItsSassAndTheEmulatorRunsThePtx) {
  const ProcessResult process = run("twinkern run" + small +
                                    "--verbose --api cuda --arch sm_80,compute_75:sm_90 "
                                    "--cuda-options -Xptxas=-dlcm=cg" +
                                    on_cpu);
  ASSERT_EQ(process.status, 0) << process.err;
  EXPECT_THAT(process.out, HasSubstr("The emulator runs the PTX"));
  Strings architectures;
  for (const CaseResult& result : results().cases) {
    const KernelRecord& kernel = result.kernels.at(0);
    EXPECT_TRUE(present(result.verification).passed() && kernel.executed);
    EXPECT_FALSE(present(kernel.sass).executed);
    architectures.push_back(present(kernel.target) + ':' + present(kernel.sass).architecture);
  }
  EXPECT_EQ(architectures, (Strings{"sm_80:sm_80", "sm_75:sm_90"}));
}

TEST_F(Settings, BadOnesGetTheCompilersMessageAndTheOffer) {
  write_file(path("out/results.json"), "earlier");
  for (const auto& [options, words] : std::map<std::string, Strings>{
           {"--arch compute_75,compute_99", {"--gpu-architecture", "on offer", "compute_90"}},
           {"--arch volta", {"compute_75:sm_90", "on offer"}},
           {"--arch compute_75:sm_99", {"no ptxas assembles for sm_99", "sm_90"}},
           {"--arch compute_90:sm_80", {"ptxas", "refused"}},
           {"--compiler nvcc --arch compute_42", {"nvcc refused", "on offer"}},
           {"--cuda-options --no-such", {"unrecognized option --no-such", "on offer"}},
           {"--cuda-options -Xptxas=--no-such", {"no-such"}},
           {"--opencl-options -cl-no-such", {"-cl-no-such"}},
           {"--cuda-options \"'-DX\"", {"a quote is not closed"}},
           {"--compiler nvc", {"did you mean 'nvcc'"}},
           {"--toolkit nowhere", {"'nowhere' is no folder"}},
           {"--toolkit out", {"in the toolkit out, NVRTC was not found"}},
           {"--api opencl --arch compute_75", {"--arch: is for CUDA"}}}) {
    const ProcessResult process = run(join({"twinkern run", small, options, on_cpu}, " "));
    EXPECT_EQ(process.status, 2) << options;
    for (const std::string& word : words) EXPECT_THAT(process.err, HasSubstr(word)) << options;
  }
  EXPECT_EQ(read_file(path("out/results.json")), "earlier");
}

using Handshake = InFolder;

TEST_F(Handshake, ACpuHasNoWarpsAndCountsNothing) {
  ASSERT_EQ(run("twinkern run handshake --executed --no-ceilings -o out" + on_cpu).status, 0);
  const Results all = results();
  const CaseResult& result = case_of(all, "matched", "opencl");
  EXPECT_EQ(result.observations.at("scheduling"), Value("no warps"));
  EXPECT_EQ(present(result.metrics).of_ceiling, std::nullopt);
  EXPECT_THAT(present(result.no_execution_reason), HasSubstr("NVIDIA GPU"));
  EXPECT_EQ(case_of(all, "matched", "cuda").observations.at("scheduling"), Value("independent"));
}

TEST_F(Handshake, TheEmulatorTellsTheArchitecturesApartInTheReleasesPtxWithNoCompiler) {
  const ProcessResult process = shell(
      "TWINKERN_NVRTC=none TWINKERN_NVCC=none TWINKERN_CLANG=none TWINKERN_PTXAS=none "
      "twinkern run handshake --ptx tests/data/format-1/dump -o " +
      path("out").string() + on_cpu);
  ASSERT_EQ(process.status, 0) << process.out << process.err;
  const Results all = results();
  ASSERT_EQ(all.cases.size(), 2U);
  expect_scheduling(all);
  EXPECT_EQ(all.comparisons.at(0).verdict, Verdict::not_comparable);
}

TEST_F(Handshake, ImpossibleCountsAreAWrongAnswer) {
  // In the planted handshake, the second lane's replies do not move the token.
  const ProcessResult process = run("twinkern_planted run handshake --api opencl -o out" + on_cpu);
  EXPECT_EQ(process.status, 1);
  EXPECT_THAT(present(results().cases.at(0).reason),
              HasSubstr("count 0 and 1 of 8 passes, and the token moved 1 times"));
}

using GpuSettings = OnGpu;

int card_architecture() { return present(find_device("cuda", true)).architecture; }

TEST_F(GpuSettings, HandshakeTellsTheArchitecturesApartInCuda12sPtxWithNoCompiler) {
  const ProcessResult process = shell(
      "TWINKERN_NVRTC=none TWINKERN_NVCC=none TWINKERN_CLANG=none TWINKERN_PTXAS=none "
      "twinkern run handshake --ptx tests/data/format-1/dump --api cuda,opencl --budget 0.05 -o " +
      path("out").string());
  ASSERT_EQ(process.status, 0) << process.out << process.err;
  const Results all = results();
  ASSERT_EQ(all.cases.size(), 4U);
  expect_scheduling(all);
  EXPECT_EQ(
      present(case_with(all, "cuda/size=8/patience=4096/precision=f64/arch=compute_60").time).timer,
      Timer::stamps);
}

TEST_F(GpuSettings, HandshakeTellsThemApartByRetargetingAndInCubins) {
  const std::string card = std::to_string(card_architecture());
  const std::string toolkit = cuda_13().empty() ? "" : " --toolkit " + cuda_13();
  const ProcessResult process = run(
      "twinkern run handshake --budget 0.05 -o out --arch compute_60,compute_70,compute_60:sm_" +
      card + ",sm_" + card + toolkit);
  ASSERT_EQ(process.status, 0) << process.out << process.err;
  const Results all = results();
  expect_scheduling(all);
  const KernelRecord& ahead = case_with(all, "compute_60:sm_").kernels.at(0);
  EXPECT_TRUE(present(ahead.sass).executed);
  EXPECT_TRUE(present(ahead.resources).from_loaded_kernel);
  EXPECT_TRUE(present(all.cases[0].kernels.at(0).sass).executed) << "the driver assembled this one";
}

TEST_F(GpuSettings, OptionsForTheAssemblerReachTheLoadedKernel) {
  // Launch bounds override a limit on registers, so one file is edited to have none.
  const ProcessResult process =
      run("twinkern ptx dump fdtd --api cuda --variant tuned --size 130 --block 128x2 "
          "--set rows=8 --set fuse=1 -o d "
          "--cuda-options -maxrregcount=32 "
          "--cuda-options -Xptxas=-O0 --cuda-options -Xptxas=-dlcm=cg && sed -i /maxntid/d "
          "d/*maxrreg*.ptx && "
          "twinkern run fdtd --ptx d --budget 0.05 -o out");
  ASSERT_EQ(process.status, 0) << process.out << process.err;
  const Results all = results();
  const auto registers = [&](const char* text) {
    return present(case_with(all, text).kernels.at(0).resources).registers;
  };
  EXPECT_GT(registers("32/ptx=dumped"), 32U);
  EXPECT_LE(registers("32/ptx=edited"), 32U);
  EXPECT_NE(registers("-O0"), registers("32/ptx=dumped"));
  EXPECT_THAT(present(case_with(all, "dlcm").build).compiler, HasSubstr("ptxas"));
}

TEST_F(GpuSettings, ACubinForAnotherCardIsSkippedWithItsSass) {
  EXPECT_EQ(run("twinkern run" + small + "--api cuda --budget 0.05 --arch compute_75,sm_" +
                (card_architecture() < 80 ? "90" : "75"))
                .status,
            0);
  const Results all = results();
  EXPECT_EQ(all.cases.at(1).status, Status::skipped);
  EXPECT_FALSE(present(all.cases[1].kernels.at(0).sass).executed);
}

using ExecutedCounts = Pairs;
ON_CPU_AND_GPU(ExecutedCounts);

TEST_P(ExecutedCounts, FollowTheLoopsOfTheSource) {
  const ProcessResult process =
      run("twinkern_planted run probe --variant loop --executed --budget 0.05 -o out" + devices() +
          (GetParam() ? "" : " --api cuda"));
  ASSERT_EQ(process.status, 0) << process.err;
  const std::uint64_t turns = 720 * 719 / 2;
  EXPECT_THAT(process.out, HasSubstr("258,840"));
  for (const CaseResult& result : results().cases) {
    ASSERT_EQ(result.no_execution_reason, std::nullopt);
    const Execution& execution = present(result.execution);
    EXPECT_EQ(execution.total.operations.at("float32"), 2 * turns);
    EXPECT_EQ(execution.total.bytes.at("load.global"), 4 * turns);
    EXPECT_EQ(execution.total.bytes.at("store.global"), 4 * 720U);
    EXPECT_EQ(execution.hottest.at(0).entries, turns);
  }
}

}  // namespace
}  // namespace twinkern::test
