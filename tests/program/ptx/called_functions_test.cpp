// The tests here cover kernels whose work lies in the functions that they call, and sources with no
// kernel at all.
#include <fmt/core.h>

#include "core/util/json.hpp"
#include "tests/support/program.hpp"

namespace twinkern::test {
namespace {

using CalledFunctions = InFolder;

TEST_F(CalledFunctions, ADiffOfNothingIsNoAgreement) {
  write_file(path("a.cu"), "template <class T> __global__ void k(T* y) { y[0] = 1; }\n");
  write_file(path("b.cu"), "template <class T> __global__ void k(T* y) { y[0] = 2; }\n");
  const ProcessResult process = run("twinkern ptx diff a.cu b.cu");
  EXPECT_EQ(process.status, 3) << process.err;
  EXPECT_THAT(process.out, HasSubstr("No instruction was compared"));
  EXPECT_THAT(process.out, Not(HasSubstr("No difference")));
  EXPECT_EQ(Json::parse(run("twinkern ptx diff a.cu b.cu --format json").out).at("compared"),
            false);
}

TEST_F(CalledFunctions, ClangKeepsTheBodyOfAnInlineFunction) {
  for (const std::string declared : {"inline", "__attribute__((noinline)) inline"}) {
    // clang would not inline two calls of a body this long by itself.
    write_file(path("k.cl"), fmt::format(R"(
{} float f(float x) {{
#pragma unroll
  for (int i = 0; i < 1500; ++i) x = x * x + 0.5f;
  return x;
}}
__kernel void k(__global float* y) {{ y[0] = f(y[1]); y[2] = f(y[3]); }}
)",
                                         declared));
    const ProcessResult process =
        run("twinkern ptx count k.cl --kernel k --compiler clang --no-ptxas --format json");
    ASSERT_EQ(process.status, 0) << process.err;
    const Json counts = Json::parse(process.out);
    int multiply_adds = 0;
    for (const Json& function : counts.at("files").at(0).at("functions"))
      multiply_adds += function.at("opcodes").value("fma.rn.f32", 0);
    EXPECT_EQ(multiply_adds, declared == "inline" ? 3000 : 1500) << declared;
  }
}

TEST_F(CalledFunctions, ClangsNativeFunctionsGiveWhatTheExactOnesDo) {
  std::string body;
  std::size_t count = 0;
  for (const char* call : {"sin(v)", "cos(v)", "tan(v)", "exp(v)", "exp2(v)", "exp10(v)", "log(v)",
                           "log2(v)", "log10(v)", "powr(v, v + 1)"}) {
    body += fmt::format("vstore3(1 + (native_{0} - {0}), {1}, y);\n", call, count++);
  }
  write_file(path("k.cl"),
             "kernel void k(global float* y) {\n"
             "float3 v = (float3)(0.25f, 0.5f, 0.75f) + y[0];\n" +
                 body + "}\n");
  write_file(path("k.toml"), fmt::format(R"(opencl = "k.cl"
kernel = "k"
grid = [1]
block = [1]
args = [{{ name = "y", type = "f32", count = {}, init = "zeros", expect = 1, tolerance = 1e-5 }}]
)",
                                         3 * count));
  const ProcessResult process =
      run("twinkern ptx dump k.toml --compiler clang -o made && twinkern run k.toml --ptx made "
          "--api cuda --cuda-device emulator --budget 0.001 --no-ceilings");
  EXPECT_EQ(process.status, 0) << process.out << process.err;
}

TEST_F(CalledFunctions, ClangsNativeFunctionsBearTheUsersOptions) {
  write_file(path("k.cl"), "kernel void k(global float* y) { y[0] = native_sin(y[1]); }\n");
  const std::string count = "twinkern ptx count k.cl --compiler clang --no-ptxas --format json";
  EXPECT_THAT(run(count + " --opencl-options '-cl-std=CL1.1 -Werror'").out,
              HasSubstr("sin.approx.f32"));
  EXPECT_THAT(run(count + " --opencl-options -Dnative_sin=sin").out,
              testing::AllOf(HasSubstr("fma.rn.f32"), Not(HasSubstr("sin.approx.f32"))));
}

TEST_F(CalledFunctions, ExplainCountsThemAndShowsNoMangledName) {
  write_file(path("k.cu"), R"(
__device__ __noinline__ float twice(float x) { return 2 * x; }
__global__ void scale(const float* x, float* y) { y[threadIdx.x] = twice(x[threadIdx.x]); }
)");
  write_file(path("k.cl"), R"(
__kernel void scale_cl(__global const float* x, __global float* y) {
  y[get_global_id(0)] = 2 * x[get_global_id(0)];
})");
  write_file(path("k.toml"), R"(
threads = [64]
block = [64]
args = [{ name = "x", type = "f32", count = 64, init = "random" },
        { name = "y", type = "f32", count = 64, output = true }]
cuda = { source = "k.cu", kernel = "scale" }
opencl = { source = "k.cl", kernel = "scale_cl" }
)");
  const ProcessResult process = run("twinkern explain k.toml --no-ceilings -o out" + on_cpu);
  EXPECT_THAT(process.out + process.err, Not(HasSubstr("_Z")));
  EXPECT_THAT(join(results().explanations.at(0).sentences, " "),
              testing::AllOf(HasSubstr("With the functions that they call"),
                             HasSubstr("instructions differ in scale.")));
}

}  // namespace
}  // namespace twinkern::test
