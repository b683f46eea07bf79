#include <fmt/core.h>

#include "core/results/stored_run.hpp"
#include "tests/support/program.hpp"

namespace twinkern::test {
namespace {

std::string in_checkout(const std::string& file) {
  return shell_word(std::filesystem::absolute(file));
}

const std::string memory_ports = "tests/recorded/cuda/memory_kinds.cl";
const std::string gpu_options = " --no-ceilings --budget 0.01 ";

/// The output begins with the pair file.
ProcessResult init_and_run(const Path& folder, const std::string& operands,
                           const std::string& options) {
  return shell(
      fmt::format("cd {} && rm -rf p.toml p.data out && twinkern init {} -o p.toml && cat p.toml "
                  "&& twinkern run p.toml -o out {}",
                  shell_word(folder), operands, options));
}

void expect_all_verified(const ProcessResult& result, const Path& folder, std::size_t cases) {
  ASSERT_EQ(result.status, 0) << result.out << result.err;
  const Results results = load_run(folder / "out").results;
  ASSERT_EQ(results.cases.size(), cases);
  for (const CaseResult& each : results.cases)
    EXPECT_THAT(present(each.verification).scope,
                HasSubstr(each.api == "cuda" ? "record" : "against"))
        << result.out;
}

// These recordings were made on an NVIDIA H200, of tests/recorded/cuda and examples/programs.
class StoredCudaRecording : public InFolder {
 protected:
  void SetUp() override {
    if (shell("twinkern devices | grep 'cuobjdump [0-9]'").status != 0)
      GTEST_SKIP() << "there is no cuobjdump";
  }
  static std::string stored(const std::string& name) {
    return in_checkout("tests/data/recordings/" + name + ".rec");
  }
};

TEST_F(StoredCudaRecording, ReplaysOnTheEmulator) {
  for (const std::string name : {"struct", "middle", "driver_api"})
    expect_all_verified(init_and_run(path(""), stored(name), "--no-ceilings" + on_cpu), path(""),
                        1);
}

TEST_F(StoredCudaRecording, GivesItsTextureToANewOpenclKernel) {
  expect_all_verified(init_and_run(path(""), stored("array") + ' ' + in_checkout(memory_ports),
                                   "--no-ceilings" + on_cpu),
                      path(""), 2);
}

TEST_F(StoredCudaRecording, JudgesTheExamplesPort) {
  const auto judge = [&](const std::string& edit) {
    const ProcessResult recorded =
        run(fmt::format("sed {} {} > heat.cl && twinkern record -o ocl.rec -- heat_opencl 1000",
                        shell_word(edit), in_checkout("examples/programs/heat.cl")));
    EXPECT_EQ(recorded.status, 0) << recorded.err;
    return init_and_run(path(""), stored("heat") + " ocl.rec", "--no-ceilings" + on_cpu);
  };
  expect_all_verified(judge(""), path(""), 2);
  const ProcessResult wrong = judge("s/n - 1/n - 2/");
  EXPECT_EQ(wrong.status, 1) << wrong.out << wrong.err;
}

class GpuRecording : public OnGpu {
 protected:
  /// Records the command, whose output and status must be as they are without that.
  void record(const std::string& command) const {
    const ProcessResult plain = run(command);
    const ProcessResult recorded = run("twinkern record -o a.rec -- " + command);
    ASSERT_EQ(plain.status, 0) << plain.out << plain.err;
    ASSERT_EQ(recorded.status, 0) << recorded.err;
    ASSERT_EQ(recorded.out, plain.out);
  }

  void build(const std::string& source, const std::string& options = "") const {
    const ProcessResult result =
        run(fmt::format("nvcc {} -o app {}", in_checkout(source), options));
    ASSERT_EQ(result.status, 0) << result.err;
  }
};

TEST_F(GpuRecording, EveryKindOfMemoryReplays) {
  build("tests/recorded/cuda/memory_kinds.cu");
  for (const std::string how :
       {"managed", "mapped", "pooled", "struct", "middle", "streams", "pitched"}) {
    SCOPED_TRACE(how);
    record("./app " + how);
    expect_all_verified(init_and_run(path(""), "a.rec", gpu_options), path(""), 1);
  }
}

TEST_F(GpuRecording, TexturesAndSurfacesMeetTheirPorts) {
  build("tests/recorded/cuda/memory_kinds.cu");
  for (const std::string how : {"linear", "array", "surface"}) {
    SCOPED_TRACE(how);
    record("./app " + how);
    expect_all_verified(init_and_run(path(""), "a.rec " + in_checkout(memory_ports), gpu_options),
                        path(""), 2);
  }
}

TEST_F(GpuRecording, WhatCannotBeReplayedIsNamedAndTheRestIsKept) {
  build("tests/recorded/cuda/memory_kinds.cu");
  record("./app graph");
  EXPECT_THAT(run("twinkern init a.rec -o graph.toml").err,
              HasSubstr("captured into a CUDA graph"));
  record("./app table");
  const ProcessResult result = init_and_run(path(""), "a.rec", gpu_options);
  expect_all_verified(result, path(""), 1);
  EXPECT_THAT(result.out,
              HasSubstr("launch 1 of CUDA's follow, since one of its buffers holds addresses"));
}

TEST_F(GpuRecording, TheDriverApiAndNvrtcAreSeen) {
  build("tests/recorded/cuda/driver_api.cu", "-lcuda -lnvrtc");
  record("./app");
  expect_all_verified(init_and_run(path(""), "a.rec", gpu_options), path(""), 1);
}

TEST_F(GpuRecording, AKernelKeepsItsOwnCubinAndCapturesLeaveNoTrace) {
  build("tests/recorded/cuda/variants.cu", "--default-stream per-thread -lcuda -lnvrtc");
  record("./app");
  const ProcessResult result = init_and_run(path(""), "a.rec", gpu_options);
  expect_all_verified(result, path(""), 1);
  EXPECT_THAT(result.out, HasSubstr("launch 2 of CUDA's add, since it was captured"));
}

TEST_F(GpuRecording, KernelsOfTwoModulesShareAPairFile) {
  write_file(path("second.cu"), R"(__constant__ float shift = 2;
    __global__ void grow(float* y) { y[threadIdx.x] = sinf(y[threadIdx.x]) + shift; }
    void run_second(float* y) { grow<<<1, 64>>>(y); })");
  write_file(path("first.cu"), R"(void run_second(float* y);
    __global__ void start(float* y) { y[threadIdx.x] = cosf(threadIdx.x); }
    int main() {
      float* y = nullptr;
      float host[64];
      cudaMalloc(&y, sizeof host);
      start<<<1, 64>>>(y);
      run_second(y);
      return cudaMemcpy(host, y, sizeof host, cudaMemcpyDeviceToHost); })");
  build(path("first.cu"), "second.cu");
  record("./app");
  const ProcessResult result = init_and_run(path(""), "a.rec", gpu_options);
  expect_all_verified(result, path(""), 1);
  EXPECT_THAT(result.out, testing::Not(HasSubstr("left_out")));
}

TEST_F(GpuRecording, AProgramWithoutPtxIsJudgedByItsCubin) {
  build("examples/programs/heat.cu", "-arch=native -cudart=static");
  ASSERT_EQ(run("twinkern record -o a.rec -- ./app 100000").status, 0);
  const ProcessResult port = run("cp " + in_checkout("examples/programs/heat.cl") +
                                 " . && twinkern record -o b.rec -- heat_opencl 100000");
  ASSERT_EQ(port.status, 0) << port.err;
  const ProcessResult result = init_and_run(path(""), "a.rec b.rec", gpu_options);
  expect_all_verified(result, path(""), 2);
  EXPECT_THAT(result.out, HasSubstr("kernels.cubin"));
  EXPECT_THAT(run(R"(sed -i '/^cuda/s/"n", //' p.toml; twinkern run p.toml)" + gpu_options).out,
              HasSubstr("takes 4 arguments, and is given 3"));
}

TEST_F(GpuRecording, ATritonKernelIsVerifiedAgainstItsPort) {
  if (run("python3 -c 'import triton, torch'").status != 0) GTEST_SKIP() << "there is no Triton";
  const ProcessResult recorded =
      run("twinkern record -o a.rec -- python3 " + in_checkout("examples/triton/softmax.py"));
  ASSERT_EQ(recorded.status, 0) << recorded.err;
  const ProcessResult result =
      init_and_run(path(""), "a.rec " + in_checkout("examples/triton/softmax.cu"), gpu_options);
  ASSERT_EQ(result.status, 0) << result.out << result.err;
  EXPECT_EQ(results().comparisons.size(), 1U);
}

}  // namespace
}  // namespace twinkern::test
