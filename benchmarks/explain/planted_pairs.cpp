#include "benchmarks/explain/planted_pairs.hpp"

#include <fmt/core.h>

namespace twinkern {
namespace {

constexpr const char* usual_head =
    "__kernel void k(__global const float* restrict x, __global float* restrict y, int n)";
constexpr const char* head_without_restrict =
    "__kernel void k(__global const float* @restrict{restrict|} x, __global float* "
    "@restrict{restrict|} y, int n)";

/// The steps work on `v`, which starts as the thread's input and ends as its output.
std::string kernel_of(const std::string& steps, const std::string& head = usual_head) {
  return fmt::format(
      "{} {{\n  const int i = get_global_id(0);\n  float v = x[i];{}\n  y[i] = v;\n}}\n", head,
      steps);
}

constexpr const char* tile_steps = R"(
  __local float tile[256] @alignment{__attribute__((aligned(16)))|};
#pragma unroll 1
  for (int pass = 0; pass < 8; ++pass) {
    tile[get_local_id(0)] = 0.25f * v;
    barrier(CLK_LOCAL_MEM_FENCE);
    const int row = (int)get_local_id(0) / 64 * 64;
#pragma unroll
    for (int j = 0; j < 64; ++j) v = 0.5f * v + tile[row + j] + 0.125f;
    barrier(CLK_LOCAL_MEM_FENCE);
  })";

constexpr const char* literal_steps = R"(
#pragma unroll
  for (int j = 0; j < 64; ++j) {
    v = 0.5f * v + 0.25f;
    v = @precision{0.75f|0.75} * v + x[0];
    v = 0.25f * v + 0.5f;
  })";

constexpr const char* division_steps = R"(
#pragma unroll
  for (int j = 0; j < 64; ++j) {
    v = 0.5f * v + 1.0f;
    v = @division{native_divide(3.0f, v)|3.0f / v};
  })";

constexpr const char* sine_steps = R"(
#pragma unroll
  for (int j = 0; j < 32; ++j) {
    v = 0.25f * v + 0.5f;
    v = @transcendental{native_sin|sin}(v);
  })";

constexpr const char* rolled_steps = R"(
  @unrolling{#pragma unroll|#pragma unroll 1}
  for (int j = 0; j < 512; ++j) v = 0.5f * v + x[1];)";

constexpr const char* aliased_steps = R"(
  y[i] = v;
#pragma unroll
  for (int j = 0; j < 64; ++j) y[i] = 0.5f * y[i] + x[j];
  v = y[i];)";

constexpr const char* product_steps = R"(
#pragma unroll
  for (int j = 0; j < 512; ++j)
    v = 0.3f * v + 0.25f;)";

/// So many values stay alive throughout, each in a register if the limit allows it.
std::string crowded_steps(int values) {
  return replace_all(R"(
  float a[COUNT];
#pragma unroll
  for (int j = 0; j < COUNT; ++j) a[j] = v + j;
#pragma unroll 1
  for (int pass = 0; pass < 12; ++pass) {
#pragma unroll
    for (int j = 0; j < COUNT; ++j) a[j] = 0.5f * a[(j + 1) % COUNT] + v;
  }
#pragma unroll
  for (int j = 0; j < COUNT; ++j) v += a[j];)",
                     "COUNT", std::to_string(values));
}

std::vector<PlantedPair> make_planted_pairs() {
  constexpr Language cuda = Language::cuda;
  constexpr Language opencl = Language::opencl;
  const std::string head = usual_head;
  return {{"alignment", opencl, kernel_of(tile_steps), "", "", true},
          {"f64-literal", cuda, kernel_of(literal_steps), "", "", true},
          {"f64-function", opencl, kernel_of(R"(
#pragma unroll
  for (int j = 0; j < 32; ++j) {
    v = 0.5f * v + 1.0f;
    v = sqrt(@precision{|(double)}v);
  })")},
          {"division", opencl, kernel_of(division_steps), "", "", true},
          {"root", cuda, kernel_of(R"(
#pragma unroll
  for (int j = 0; j < 64; ++j) {
    v = 0.5f * v + 1.0f;
    v = @square-root{native_sqrt|sqrt}(v);
  })")},
          {"sine", opencl, kernel_of(sine_steps), "", "", true},
          {"denormals", cuda, kernel_of(R"(
#pragma unroll
  for (int j = 0; j < 64; ++j) {
    v = rsqrt(v);@denormals{}
    v = (((((0.1f * v + 0.1f) * v + 0.1f) * v + 0.1f) * v + 0.1f) * v + 0.1f) * v + 0.5f;
  })"),
           R"(options = "-cl-denorms-are-zero")"},
          {"restrict", opencl, kernel_of(aliased_steps, head_without_restrict), "", "", true},
          {"index-width", cuda, kernel_of(R"(
  @index-width{int|long} at = i;
#pragma unroll 4
  for (int j = 0; j < 64; ++j) at = (at * 5 + j) % n;
  v += at;)")},
          {"unrolling", opencl, kernel_of(rolled_steps), "", "", true},
          {"contraction-option", cuda, kernel_of(product_steps + std::string("@contraction{}")), "",
           R"(options = "-fmad=false")", true},
          {"contraction-pragma", opencl,
           "#pragma OPENCL FP_CONTRACT @contraction{ON|OFF}\n" + kernel_of(product_steps)},
          {"register-limit", opencl, kernel_of(crowded_steps(40), head + "@registers{}"), "",
           R"(options = "-cl-nv-maxrregcount=32")", true},
          {"declared-block", cuda,
           kernel_of(crowded_steps(80),
                     replace_all(head, "void", "void @declared-block{|__launch_bounds__(1024)}"))},
          {"local-array", opencl, kernel_of(R"(
  float a[16];@local-memory{}
#pragma unroll
  for (int j = 0; j < 16; ++j) a[j] = v + j;
#pragma unroll
  for (int pass = 0; pass < 16; ++pass) {
#pragma unroll @local-memory{|1}
    for (int j = 0; j < 16; ++j) a[j] = 0.5f * a[(j + 1) % 16] + v;
  }
  v = a[0] + a[9];)"),
           "", "", true},
          {"launch-shape", opencl, kernel_of(""), "", "block = [32]@launch-shape{}"},
          {"f64-and-unrolling", opencl, kernel_of(std::string(literal_steps) + rolled_steps)},
          {"division-and-sine", cuda, kernel_of(std::string(division_steps) + sine_steps), "", "",
           true},
          {"alignment-and-restrict", opencl,
           kernel_of(std::string(tile_steps) + aliased_steps, head_without_restrict)}};
}

}  // namespace

const std::vector<PlantedPair>& planted_pairs() {
  static const std::vector<PlantedPair> pairs = make_planted_pairs();
  return pairs;
}

}  // namespace twinkern
