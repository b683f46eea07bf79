#include "report/html/code/source_diff.hpp"

#include <gmock/gmock.h>

#include "core/system/files.hpp"

namespace twinkern::test {
namespace {

using testing::ElementsAre;
using SourcePairs = std::vector<std::pair<std::string, std::string>>;

html::SourceDiff diff_of_port(const std::string& cuda, const std::string& opencl,
                              const Strings& kernels = {}) {
  return html::diff_sources({{{"a.cu", cuda}, {"a.cl", opencl}}}, kernels);
}

std::string line_marks(const html::SourceDiff& diff) {
  std::string marks;
  for (const DiffEntry& entry : diff.entries) marks += entry.mark;
  return marks;
}

Strings marked_words(const html::SourceDiff& diff) {
  Strings words;
  for (const DiffEntry& entry : diff.entries) {
    for (const auto& side : entry.sides) {
      for (const Cell& piece : side) {
        if (piece.tone != Tone::plain && piece.tone != Tone::quiet) words.push_back(piece.text);
      }
    }
  }
  return words;
}

TEST(SourceDiff, SpacingCommentsAndTheApisOwnWordsAreNoDifference) {
  for (const auto& [cuda, opencl] : SourcePairs{
           {"a=b+c ;\r\n", "  a = b\n\t+ c; // why\n\n/* and\nhow */"},
           {"extern \"C\" __global__ void f(const float* __restrict__ x) {}",
            "kernel void f(__global const float* restrict x) {}"},
           {"__device__ __forceinline__ int f(float* p) {}", "static int f(__local float* p) {}"},
           {"__device__ int f() {}", "inline int f(void) {}"},
           {"__global__ void __launch_bounds__(X * Y) f() {}",
            "__kernel __attribute__((reqd_work_group_size(X, Y, 1))) void f() {}"},
           {"__shared__ float t[8]; __syncthreads();",
            "local float t[8]; barrier(CLK_LOCAL_MEM_FENCE);"},
           {"i = threadIdx.z + gridDim.y;", "i = get_local_id(2) + get_num_groups(1);"},
           {"i = blockIdx.y*blockDim.y+threadIdx.y + 1;", "i = get_global_id(1) + 1;"},
           {"i = 2 * (threadIdx.x + blockDim.x * blockIdx.x);", "i = 2 * get_global_id(0);"},
           {"i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;", "i = get_global_id(0);"},
           {"i += gridDim.x * blockDim.x;", "i += get_global_size(0);"},
           {"y = sqrtf(x) + __expf(x); atomicAdd(p, 1);",
            "y = sqrt(x) + native_exp(x); atomic_add(p, 1);"},
           {"unsigned long long a; unsigned b; make_float2(a, b);",
            "ulong a; uint b; (float2)(a, b);"},
           {"#include <cuda_runtime.h>\nint a;",
            "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\nint a;"}})
    EXPECT_EQ(trim(line_marks(diff_of_port(cuda, opencl))), "") << cuda;
}

TEST(SourceDiff, WhatCanChangeAResultIsNeverPassedOver) {
  for (const auto& [cuda, opencl] : SourcePairs{
           {"i = threadIdx.x;", "i = get_local_id(1);"},
           {"i = threadIdx.x;", "i = get_global_id(0);"},
           {"i = blockIdx.y * blockDim.x + threadIdx.y;", "i = get_global_id(1);"},
           {"i = 2 * blockIdx.x * blockDim.x + threadIdx.x;", "i = 2 * get_global_id(0);"},
           {"i = n - blockIdx.x * blockDim.x + threadIdx.x;", "i = n - get_global_id(0);"},
           {"i = n * (int)blockIdx.x * blockDim.x + threadIdx.x;",
            "i = n * (int)get_global_id(0);"},
           {"i = blockIdx.x * blockDim.x + threadIdx.x * 2;", "i = get_global_id(0) * 2;"},
           {"#define I blockIdx.x * blockDim.x + threadIdx.x\n", "#define I get_global_id(0)\n"},
           {"i = n / gridDim.x * blockDim.x;", "i = n / get_global_size(0);"},
           {"y = 0.5f;", "y = 0.5;"},
           {"y = 1e-3;", "y = 1e+3;"},
           {"y = __expf(x);", "y = exp(x);"},
           {"y = expf(x);", "y = native_exp(x);"},
           {"y = fmaf(a, b, c);", "y = mad(a, b, c);"},
           {"atomicInc(p);", "atomic_inc(p);"},
           {"__syncthreads();", "barrier(CLK_GLOBAL_MEM_FENCE);"},
           {"__shared__ float t[8];", "float t[8];"},
           {"float t[8];", "__local float t[8];"},
           {"static int n = f();", "int n = f();"},
           {"void f(float* __restrict__ x);", "void f(__global float* x);"},
           {"__global__ void __launch_bounds__(X) f() {}",
            "__kernel __attribute__((reqd_work_group_size(X, 2, 1))) void f() {}"},
           {"unsigned i;", "int i;"},
           {"a = b - -c;", "a = b --c;"},
           {"#define F(x) x\n", "#define F (x) x\n"},
           {"#define A 1\n+ 2\n", "#define A 1 + 2\n"},
           {"// a\nb;", "// a \\\nb;"},
           {"f(\"a // b\");", "f(\"a  // b\");"}})
    EXPECT_NE(trim(line_marks(diff_of_port(cuda, opencl))), "") << cuda;
}

TEST(SourceDiff, AMissingBarrierIsOneMarkedLine) {
  const html::SourceDiff diff =
      diff_of_port("t[i] = x;\n__syncthreads();\ny = t[j];\n", "t[i] = x;\ny = t[j];\n");
  EXPECT_EQ(line_marks(diff), " < ");
  EXPECT_THAT(marked_words(diff), ElementsAre("__syncthreads();"));
}

TEST(SourceDiff, WithinOneLanguageAnotherQualifierIsADifference) {
  EXPECT_THAT(marked_words(html::diff_sources({{{"a.cl", "f(__global int* p) { a = i; }"},
                                                {"b.cl", "f(__local int *p) {\n  a = i;\n}"}}})),
              ElementsAre("__global", "__local"));
}

TEST(SourceDiff, ItOpensAtTheKernelThatDiffers) {
  const std::string cuda =
      "void g();\n__global__ void f() {\n}\n__global__ void g() {\n  a = 1;\n}\n";
  const std::string port = replace_all(cuda, "__global__", "__kernel");
  EXPECT_EQ(diff_of_port(cuda, port, {"g", "f"}).kernel_entry, 1U);
  EXPECT_EQ(diff_of_port(cuda, replace_all(port, "1", "2"), {"g", "f"}).kernel_entry, 3U);
  EXPECT_EQ(diff_of_port(cuda, port, {"h"}).kernel_entry, std::nullopt);
}

TEST(SourceDiff, InARealPortEveryChangedDigitOrSignIsMarked) {
  const std::string cuda = read_file("kernels_cuda/fdtd.cu");
  const std::string port = read_file("kernels_cl/fdtd.cl");
  const Strings before = marked_words(diff_of_port(cuda, port));
  EXPECT_LT(before.size(), 10U);
  int changes = 0;
  for (std::size_t at = 0; at < port.size(); ++at) {
    if (port.compare(at, 2, "//") == 0) at = port.find('\n', at);
    if (std::string_view("012+<").find(port.at(at)) == std::string_view::npos) continue;
    std::string wrong = port;
    wrong[at] = port[at] == '+' || port[at] == '<' ? '^' : '7';
    ++changes;
    EXPECT_THAT(marked_words(diff_of_port(cuda, wrong)),
                testing::Contains(testing::HasSubstr(wrong.substr(at, 1))))
        << at;
  }
  EXPECT_GT(changes, 100);
}

TEST(SourceDiff, EveryLineOfBothFilesIsShownAsItIs) {
  SourcePairs pairs{{"", "a"}, {"/*", "\"a\\"}, {"#", "'\n\n\xFF\n"}};
  for (const Path& port : std::filesystem::directory_iterator("kernels_cl"))
    pairs.emplace_back(read_file("kernels_cuda" / port.filename().replace_extension(".cu")),
                       read_file(port));
  for (const auto& [cuda, opencl] : pairs) {
    ptx::Both<std::string> shown;
    for (const DiffEntry& entry : diff_of_port(cuda, opencl).entries) {
      for (const int side : {0, 1}) {
        for (const Cell& piece : entry.sides[side]) shown[side] += piece.text;
        if (!entry.sides[side].empty()) shown[side] += '\n';
      }
    }
    EXPECT_EQ(trim(shown[0]), trim(cuda));
    EXPECT_EQ(trim(shown[1]), trim(opencl));
  }
}

}  // namespace
}  // namespace twinkern::test
