#include "pair_file/run/array.hpp"
#include "tests/support/pairs.hpp"

namespace twinkern::test {
namespace {

using PairFormat = Pairs;
ON_CPU_AND_GPU(PairFormat);

TEST_P(PairFormat, TheExamplesOfBothFormsAreVerifiedAndKeptWithTheirResults) {
  expect_verified(saxpy);
  const CaseResult cuda = case_of(results(), "matched", "cuda");
  EXPECT_EQ(cuda.id, "saxpy/matched/cuda/n=1000/precision=f32");
  EXPECT_THAT(present(cuda.build).options, testing::Contains("-DTK_N=1000"));
  EXPECT_DOUBLE_EQ(present(cuda.metrics).gb_per_s, 12e-6 / present(cuda.time).median_s);
  EXPECT_EQ(read_file(path("out") / cuda.kernels.at(0).source), read_file(path("saxpy/saxpy.cu")));
  EXPECT_EQ(read_file(path("out") / present(cuda.pair).copies.at(0)),
            read_file(path("saxpy/saxpy.toml")));

  expect_verified("run reduction/reduction.toml --size 5000 --precision f32 --block 64,128", 4);
  EXPECT_EQ(case_with(results(), "cuda/n=5000/precision=f32/block=64").kernels.at(0).name,
            "_Z3sumIfLj64EEvPKT_PS0_j");
}

// The pair file in tests/data/format-1 stands for the files that users hold, and must never change.
TEST_P(PairFormat, AFileOfTheFirstReleasedFormatOpensWhole) {
  std::filesystem::copy("tests/data/format-1/pair", path("pair"),
                        std::filesystem::copy_options::recursive);
  const Results all = results_of("run pair/pair.toml");
  EXPECT_EQ(std::ranges::count(all.cases, Status::skipped, &CaseResult::status), 2);
  for (const char* id : {"steps/matched/cuda/n=100/", "steps/matched/opencl/n=100/"}) {
    const CaseResult& result = case_with(all, id);
    EXPECT_EQ(result.status, Status::ok);
    EXPECT_THAT(present(result.verification).scope, HasSubstr("y against what is expected"));
    EXPECT_DOUBLE_EQ(present(result.metrics).gb_per_s, 3600e-9 / present(result.time).median_s);
  }
}

TEST_P(PairFormat, VectorsStructsAndConstantsReachBothKernelsInThreeDimensions) {
  write("a b/日本語.h", "\xef\xbb\xbf#define LAST (TK_NZ - 1)\r\n");
  write("a b/k.cu", R"(#include "日本語.h"
    struct Options { char flag; double scale; float2 shift; int steps[2]; };
    __constant__ float weights[3];
    __constant__ int offset;
    namespace space { __global__ void move(const float3* in, float3* out, Options o, int2 size) {
      const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
      const int z = blockIdx.z * blockDim.z + threadIdx.z, i = (z * size.y + y) * size.x + x;
      if (x >= size.x || y >= size.y || z > LAST) return;
      const float add = o.flag + o.shift.y + o.steps[1] + offset + EXTRA;
      out[i] = make_float3(in[i].x * o.scale + add * weights[0], in[i].y * o.scale + add * weights[1],
                           in[i].z * o.scale + add * weights[2]);
    } })");
  write("a b/types.h",
        "typedef struct { char flag; double scale; float2 shift; int steps[2]; } Options;");
  write("a b/k.cl", R"(#include "日本語.h"
    __kernel void shift(__global const float4* in, __global float3* out, Options o, int2 size,
                        __constant float* weights, int offset) {
      const int i = (get_global_id(2) * size.y + get_global_id(1)) * size.x + get_global_id(0);
      const float add = o.flag + o.shift.y + o.steps[1] + offset + EXTRA;
      out[i] = in[i].xyz * (float)o.scale + add * vload3(0, weights);
    })");
  write("a b/対 $(x).toml", "\xef\xbb\xbf" + replace_all(R"toml(
    threads = ["nx", 5, "nz"]
    defines = { EXTRA = "(gain * 2)" }
    params = { nx = 7, nz = 3, gain = 0.5 }
    cuda = { source = "k.cu", kernel = "space::move", block = [4, 2, 2] }
    opencl = { source = ["types.h", "k.cl"], kernel = "shift", block = "auto" }
    [[args]]
    name = "in"
    type = { cuda = "f32x3", opencl = "f32x4" }
    count = "nx * 5 * nz"
    init = "iota"
    [[args]]
    name = "out"
    type = "f32x3"
    count = "nx * 5 * nz"
    expect = { formula = "2 * i + (1 + 20 + 300 + 4000 + 1) * (i % 3 + 1)" }
    tolerance = 0
    [[args]]
    name = "options"
    fields = [{ type = "i8", value = 1 }, { type = "f64", value = 2 },
              { type = "f32x2", value = [10, 20] }, { type = "i32", value = [200, 300] }]
    [[args]]
    name = "size"
    type = "i32x2"
    value = ["nx", 5]
    [[args]]
    name = "weights"
    symbol = "weights"
    type = "f32"
    count = 3
    init = { formula = "i + 1" }
    [[args]]
    name = "offset"
    symbol = "offset"
    type = "i32"
    value = 4000)toml",
                                                         "\n", "\r\n"));
  expect_verified("run 'a b/対 $(x).toml'");
  EXPECT_EQ(results().cases.at(0).workload, "対 $(x)");
  EXPECT_EQ(results().cases.at(0).params.at("gain"), Value("0.5"));
}

TEST_P(PairFormat, ASortInManyLaunchesNeverMeetsSortedData) {
  // The kernel `first` writes far outside its buffer if it finds the keys sorted.
  const std::string body = R"(
    KERNEL first(GLOBAL int* keys) { if (keys[0] < keys[1] && keys[1] < keys[2]) keys[1L << 42] = 0; }
    KERNEL swap(GLOBAL int* keys, int odd) {
      const int i = 2 * INDEX + odd;
      if (i + 1 >= TK_N || keys[i] <= keys[i + 1]) return;
      const int key = keys[i]; keys[i] = keys[i + 1]; keys[i + 1] = key;
    })";
  write("k.cu",
        "#define KERNEL __global__ void\n#define GLOBAL\n#define INDEX threadIdx.x\n" + body);
  write("k.cl",
        "#define KERNEL __kernel void\n#define GLOBAL __global\n#define INDEX get_local_id(0)\n" +
            body);
  write("sort.toml", R"(
    cuda = "k.cu"
    opencl = "k.cl"
    grid = [1]
    params = { n = 32 }
    args = [{ name = "keys", type = "i32", count = "n", init = { formula = "n - 1 - i" }, expect = "iota" },
            { name = "odd", type = "i32", value = "pass % 2" }]
    [[launch]]
    kernel = "first"
    args = ["keys"]
    block = [1]
    [[launch]]
    kernel = "swap"
    block = ["n / 2"]
    repeat = "2 * block_x")");
  expect_verified("run sort.toml");
  for (const CaseResult& result : results().cases) {
    EXPECT_EQ(present(result.time).batch, 1U);
    EXPECT_THAT(result.flags, testing::Contains(Flag::in_place));
    EXPECT_EQ(result.kernels.size(), 2U);
  }
}

TEST_P(PairFormat, FilesGiveInputsAndAnswersAndOutputsAreSaved) {
  pair::Array x = pair::Array::of_size(Number::f64, 1000);
  pair::Array y = pair::Array::of_size(Number::f32, 1000);
  for (std::size_t i = 0; i < 1000; ++i) {
    x.set(i, i);
    y.set(i, 2.5L * i + 1);
  }
  pair::write_npy(path("saxpy/x-1000.npy"), x, 1);
  write("saxpy/y.bin", std::string(reinterpret_cast<const char*>(y.data.data()), y.data.size()));
  change("saxpy/saxpy.toml", "init = \"random\"\noutput = true",
         "init = \"ones\"\nexpect = \"y.bin\"");
  change("saxpy/saxpy.toml", "init = \"random\"", "init = \"x-{n}.npy\"");
  expect_verified(saxpy + " --api opencl --save-outputs saved", 1);
  const Results first = results();
  EXPECT_EQ(pair::read_array(path(present(first.cases[0].pair).outputs.at("y")), Number::u8), y);

  write("saxpy/y.bin", std::string(3996, '\0'));
  const ProcessResult process = job(saxpy);
  EXPECT_EQ(process.status, 2);
  EXPECT_THAT(process.err, HasSubstr("expect: saxpy/y.bin holds 999 values, and 'y' has 1000"));
  EXPECT_EQ(results().started, first.started);
}

TEST_P(PairFormat, AFileWithHostCodeGoesToNvccAndAnOldWarpReductionRuns) {
  if (run("twinkern ptx count fdtd --api cuda --compiler nvcc --no-ptxas").status != 0)
    GTEST_SKIP() << "there is no nvcc";
  write("`touch x`/shared.h",
        "template <class T> __device__ T* dynamic() { extern __shared__ char bytes[]; return "
        "(T*)bytes; }");
  write("`touch x`/sum.cu", R"(#include <iostream>
    #include "shared.h"
    template <class T, unsigned block> __global__ void sum(const T* in, T* partial, unsigned n) {
    #if __CUDA_ARCH__ >= 200
      volatile T* s = dynamic<T>();
      const unsigned lane = threadIdx.x;
      s[lane] = 0;
      for (unsigned i = blockIdx.x * block + lane; i < n; i += gridDim.x * block) s[lane] = s[lane] + in[i];
      __syncthreads();
      if (lane < 32) for (unsigned d = 32; d > 0; d /= 2) s[lane] = s[lane] + s[lane + d];
      if (lane == 0) partial[blockIdx.x] = s[0];
    #endif
    }
    int main() {
      float* in;
      dim3 blockDim(64);
      if (cudaMalloc(&in, 4) != cudaSuccess) std::cerr << "no memory";
      sum<float, 64><<<1, blockDim,
                       256>>>(in, in, 1);
    })");
  change("reduction/reduction.toml", "\"sum.cu\"", "\"../`touch x`/sum.cu\"");
  expect_verified("run reduction/reduction.toml --size 3000 --block 64");
  EXPECT_THAT(present(case_of(results(), "matched", "cuda").kernels.at(0).producer),
              testing::StartsWith("nvcc"));
  EXPECT_EQ(run("twinkern ptx count '`touch x`/sum.cu' --no-ptxas").status, 0);
  EXPECT_FALSE(exists(path("x")));
}

TEST_P(PairFormat, EveryCommandTakesAPairFile) {
  const std::string target = "reduction/reduction.toml --size 2000";
  const Results explained = results_of("explain " + target);
  EXPECT_EQ(explained.explanations.at(0).kernels.at(0).b_name, "reduce");
  EXPECT_EQ(explained.explanations[0].device.has_value(), GetParam());
  EXPECT_EQ(std::ranges::count(explained.cases, Status::ok, &CaseResult::status),
            GetParam() ? 5 : 2);

  const Results tuned = results_of("tune " + target + " --block 32,64");
  EXPECT_EQ(tuned.tunings.at(1).tried.size(), 2U);
  EXPECT_EQ(tuned.tunings[0].options.at(0), "reduction/reduction.toml");

  write("saxpy/study.toml", "[[run]]\ntarget = \"saxpy.toml\"\nsize = 300\n");
  expect_verified("study saxpy/study.toml");

  const ProcessResult diff = run("twinkern ptx diff " + target);
  EXPECT_EQ(diff.status, 1) << diff.err;
  EXPECT_THAT(diff.out, HasSubstr("unsigned int) against reduce\n"));
  EXPECT_THAT(run("twinkern list saxpy/saxpy.toml").out, HasSubstr("--size"));
}

TEST_P(PairFormat, EditedPtxOfAPairIsVerifiedAgainstItsOriginal) {
  ASSERT_EQ(run("twinkern ptx dump saxpy/saxpy.toml --api cuda -o dump").status, 0);
  ASSERT_EQ(run("sed -i -E 's/fma.rn.f32\\s+(%\\w+), (%\\w+), (%\\w+), %\\w+/mul.f32 \\1, \\2, "
                "\\3/' dump/*.ptx")
                .status,
            0);
  const Results all = results_of("run saxpy/saxpy.toml --ptx dump", 1);
  EXPECT_THAT(present(case_with(all, "ptx=edited").reason),
              HasSubstr("y differs from the first setting's"));
}

TEST_P(PairFormat, InitDraftsAFileThatRunsAsItIs) {
  for (const std::string stem : {"saxpy/saxpy", "reduction/sum"}) {
    ASSERT_EQ(run(replace_all("twinkern init @.cl @.cu -o drafts/@.toml", "@", stem)).status, 0);
  }
  expect_verified("run drafts/saxpy/saxpy.toml --size 1000");
  // A draft cannot know that a reduction writes one value for each block.
  EXPECT_THAT(results_of("run drafts/reduction/sum.toml --size 1000", 3)
                  .cases.at(0)
                  .unverified.value_or(""),
              HasSubstr("partial is hardly written: 4 of its 1000 values changed"));
  write("t.cl", "kernel void t(global float* out, int timer) { out[get_global_id(0)] = timer; }");
  write("t.cu",
        "__global__ void t(float* out, int timer) { out[blockIdx.x * blockDim.x + threadIdx.x] = "
        "timer; }");
  ASSERT_EQ(run("twinkern init t.cu t.cl -o t.toml").status, 0);
  expect_verified("run t.toml --size 1024");
  write("k.cu", R"(// __global__ void old(int* a) {}
    typedef float Real;
    struct Size { int width, height; };
    __constant__ Real gain;
    __global__ void other() {}
    extern "C" __global__ void __launch_bounds__(256) blur_kernel(const Real* __restrict__ in, Real out[], int w, int h, Size unused) {
      const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
      if (x < w && y < h) out[y * w + x] = gain * in[y * w + x];
    })");
  write(
      "k.cl",
      R"(kernel __attribute__((vec_type_hint(float))) void blur(int h, int w, global float* dst, float gain, global const float* in) {
      const int x = get_global_id(0), y = get_global_id(1);
      if (x < w && y < h) dst[y * w + x] = gain * in[y * w + x];
    })");
  ASSERT_EQ(run("twinkern init k.cu k.cl > k.toml").status, 0);
  expect_verified("run k.toml --set w=40 --set h=20");
  EXPECT_THAT(run("twinkern init k.cu k.cl -o k.toml").err, HasSubstr("k.toml is already there"));
  EXPECT_THAT(run("twinkern init k.cu k.cl --kernel blurr").err,
              HasSubstr("unknown kernel 'blurr'"));
}

TEST_P(PairFormat, ALibraryUsersWorkloadHasTheWholeCommandLine) {
  const std::string options = " --size 1000 --no-ceilings --budget 0.01 -o out" + devices();
  ASSERT_EQ(run("horner run horner --set degree=3,40" + options).status, 0);
  EXPECT_EQ(results().cases.size(), 4U);
  for (const CaseResult& result : results().cases) EXPECT_GT(present(result.verification).error, 0);
  EXPECT_EQ(run("horner run horner --api opencl --opencl-options -DDEGREE=2" + options).status, 1);
  EXPECT_THAT(reason_in(results(), "opencl"), HasSubstr("wrong answer: y["));
  EXPECT_THAT(run("horner run horner --precision f64" + options).err,
              HasSubstr("horner is written for f32"));
  EXPECT_THAT(run("horner list").out, testing::AllOf(HasSubstr("horner"), HasSubstr("fdtd")));
}

}  // namespace
}  // namespace twinkern::test
