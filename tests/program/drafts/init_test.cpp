#include "tests/support/pairs.hpp"

namespace twinkern::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;

class Init : public Pairs {
 protected:
  /// In the sources, I stands for a thread's index.
  [[nodiscard]] ProcessResult init(const std::string& cuda, const std::string& opencl,
                                   const std::string& options = "") const {
    write("k.cu", "#define I (blockIdx.x * blockDim.x + threadIdx.x)\n" + cuda);
    write("k.cl", "#define I get_global_id(0)\n" + opencl);
    return run("rm -f k.toml; twinkern init k.cu k.cl -o k.toml " + options);
  }

  [[nodiscard]] std::string draft(const std::string& cuda, const std::string& opencl,
                                  const std::string& options = "") const {
    const ProcessResult process = init(cuda, opencl, options);
    EXPECT_EQ(process.status, 0) << process.err;
    return read_file(path("k.toml"));
  }

  void expect_refusal(const std::string& cuda, const std::string& opencl,
                      const std::string& cause) const {
    const ProcessResult process = init(cuda, opencl);
    EXPECT_EQ(process.status, 2);
    EXPECT_THAT(process.err, HasSubstr(cause));
    EXPECT_FALSE(exists(path("k.toml")));
  }
};

ON_CPU_AND_GPU(Init);

TEST_P(Init, TheBlockFollowsWhatTheKernelsDemand) {
  const std::string cuda = "__global__ void __launch_bounds__(128) k(float* y) { y[I] = 1; }";
  EXPECT_THAT(draft(cuda, "kernel void k(global float* y) { y[I] = 1; }"),
              HasSubstr("block = [128]"));
  EXPECT_THAT(
      draft(cuda,
            "kernel __attribute__((reqd_work_group_size(96, 1, 1)))\n"
            "void k(global float* y) { y[I] = 1; }"),
      AllOf(ContainsRegex("block = .96. +# the kernel requires"), HasSubstr("n = [4128, ")));
  expect_verified("run k.toml --size 960");
}

TEST_P(Init, MembersInAnotherOrderCorrespondByName) {
  const auto draft_port = [&](const std::string& formula) {
    return draft(
        "struct Q { float lo, hi; }; struct P { float x, y; int k; };\n"
        "__global__ void k(P* p, Q q) { p[I].x = p[I].y * q.lo + q.hi + p[I].k; }",
        "typedef struct { float hi, lo; } Q; typedef struct { int k; float y, x; } P;\n"
        "kernel void k(global P* p, Q q) { p[I].x = " +
            formula + " + p[I].k; }");
  };
  std::ignore = draft_port("p[I].y * q.lo + q.hi");
  expect_verified("run k.toml --size 1024");
  std::ignore = draft_port("p[I].y * q.hi + q.lo");
  EXPECT_THAT(reason_in(results_of("run k.toml --size 1024", 1), "opencl"),
              HasSubstr("p.x differs"));
}

TEST_P(Init, OnlyTheNumbersThatLookLikeSizesBecomeSizes) {
  const std::string body = R"(
      if (x < grid_cols - border_cols && y < grid_rows) {
        float sum = 0;
        for (int i = 0; i < iteration; ++i) sum += a * in[y * grid_cols + x + border_cols] + b;
        out[y * grid_cols + x] = sum;
      } })";
  const std::string scalars = "int iteration, int grid_rows, int border_cols, int grid_cols, ";
  const std::string cuda = "#define BLOCK_SIZE 8\n__global__ void k(" + scalars +
                           "float a, float b, float* in, float* out) {\n"
                           "int x = I, y = blockIdx.y * BLOCK_SIZE + threadIdx.y;" +
                           body;
  const std::string opencl = "kernel void k(" + scalars +
                             "float a, float b, global float* in, global float* out) {\n"
                             "int x = I, y = get_group_id(1) * BLOCK_SIZE + get_local_id(1);" +
                             body;
  const std::string text = draft(cuda, opencl);
  EXPECT_THAT(
      text, AllOf(HasSubstr(R"(threads = ["grid_cols", "grid_rows"])"), HasSubstr("block = [8, 8]"),
                  ContainsRegex("defines.BLOCK_SIZE = 8 +# GUESS"),
                  ContainsRegex("int iteration\nvalue = 1 +# GUESS"),
                  ContainsRegex("int border_cols\nvalue = 1 +# GUESS")));
  EXPECT_EQ(text.find("output = true"), text.rfind("output = true"));
  const std::string small = "run k.toml --set grid_cols=32 --set grid_rows=16";
  expect_verified(small);
  change("k.cl", "float a, float b", "float b, float a");
  EXPECT_EQ(job(small).status, 1) << "the reals must differ, so that a swap shows";
}

TEST_P(Init, OpenTypesAndTemplatesFollowThePrecision) {
  const std::string opencl = R"(typedef struct { int k; FP scale; } Step;
    kernel void k(global FP* y, Step step, int n) { if (I < n) y[I] *= step.scale * TK_GAIN; })";
  EXPECT_THAT(draft(R"(template <class T> struct Step { int k; T scale; };
    template <class T, int BLOCK> __global__ void k(T* y, Step<T> step, int n) {
      const int i = blockIdx.x * BLOCK + threadIdx.x;
      if (i < n) y[i] *= step.scale * TK_GAIN;
    })",
                    opencl),
              AllOf(ContainsRegex("\"k<real, block_x>\" +# GUESS"), HasSubstr("FP = \"real\""),
                    HasSubstr("\ngain = 1")));
  expect_verified("run k.toml --size 1000 --precision f32,f64", 4);
  EXPECT_THAT(draft("__global__ void k(int* y) { y[I] = 3; }",
                    "kernel void k(global T* y) { y[I] = GAIN; }", "-D GAIN=3"),
              AllOf(HasSubstr("T = \"int\""), HasSubstr("GAIN = 3\n")));
  expect_verified("run k.toml --size 1024");
}

TEST_P(Init, StructsKeepEachLanguagesLayout) {
  EXPECT_THAT(draft(R"(struct Link { double weight; short id; };
    struct Node { float3 at; Link link; bool on; };
    struct Args { const float* gains; int n; };
    __constant__ Link table[2];
    __global__ void k(Node* nodes, Args args) {
      if (I < args.n && nodes[I].on)
        nodes[I].at.z = nodes[I].link.weight * args.gains[I] + nodes[I].link.id + table[1].id;
    })",
                    R"(typedef struct { double weight; short id; } Link;
    typedef struct { float x, y, z; Link link; char on; } Node;
    kernel void k(global Node* nodes, global const float* gains, int n, constant Link* table) {
      if (I < n && nodes[I].on)
        nodes[I].z = nodes[I].link.weight * gains[I] + nodes[I].link.id + table[1].id;
    })"),
              AllOf(HasSubstr("{ padding = 6 }"), HasSubstr("{ buffer = \"gains\" }")));
  expect_verified("run k.toml --size 1000");
  change("k.cl", "table[1]", "table[0]");
  EXPECT_EQ(job("run k.toml --size 1000").status, 1);
}

TEST_P(Init, ATextureAndAnImageShareABuffer) {
  if (!find_program("nvcc")) GTEST_SKIP() << "clang alone has no textures";
  EXPECT_THAT(
      draft(R"(__global__ void k(cudaTextureObject_t in, float* out, int w, int h) {
      const int x = I, y = blockIdx.y * blockDim.y + threadIdx.y;
      if (x < w && y < h) out[y * w + x] = tex2D<float>(in, x, y);
    })",
            R"(kernel void k(read_only image2d_t in, sampler_t s, global float* out, int w, int h) {
      const int x = I, y = get_global_id(1);
      if (x < w && y < h) out[y * w + x] = read_imagef(in, s, (int2)(x, y)).x;
    })"),
      AllOf(HasSubstr("texture = \"in_data\""), HasSubstr(R"(size = ["w", "h"])"),
            HasSubstr("sampler = true")));
  expect_verified("run k.toml --set w=32 --set h=16");
}

TEST_P(Init, WhatRunWouldRejectIsRefusedWithItsCause) {
  const std::string cuda = "__global__ void k(float* y) { y[I] = 1; }";
  const std::string opencl = "kernel void k(global float* y) { y[I] = 1; }";
  expect_refusal("__global__ void k(float** rows) {}", opencl, "`float** rows` points to pointers");
  expect_refusal("union U { int i; float f; }; __global__ void k(float* y, U u) {}", opencl,
                 "`U u` is or holds a union");
  expect_refusal(cuda,
                 "typedef struct __attribute__((packed)) { char c; int i; } P;\n"
                 "kernel void k(global float* y, P p) {}",
                 "`P p` has a packed struct");
  expect_refusal(cuda, "kernel void k(global float* y) { y[I] = slip; }", "'slip'");
}

}  // namespace
}  // namespace twinkern::test
