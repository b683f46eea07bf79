#include "runner/draft/source_signatures.hpp"

#include <fmt/core.h>

#include "tests/support/program.hpp"

namespace twinkern::test {
namespace {

using draft::SourceKernel;
using draft::SourceParameter;
using draft::SourceSignatures;
using testing::ElementsAre;
using testing::ThrowsMessage;

SourceSignatures signatures_of_text(const std::string& name, const std::string& text,
                                    const Strings& options = {}, const Strings& instances = {}) {
  const TempFolder folder;
  write_file(folder.path() / "types.h", "typedef float real_t;\n#define SIDE (2 << 2)\n");
  write_file(folder.path() / name, text);
  return draft::read_source_signatures(folder.path() / name, present(language_of_source(name)),
                                       options, instances);
}

Strings parameters_as_text(const std::vector<SourceParameter>& parameters) {
  const Strings kinds{"buffer", "value", "local", "texture", "surface", "sampler"};
  Strings lines;
  for (const SourceParameter& parameter : parameters) {
    std::string& line = lines.emplace_back(
        fmt::format("{} {}, {}:", kinds.at(static_cast<std::size_t>(parameter.kind)),
                    parameter.declaration, parameter.layout.bytes));
    for (const draft::Leaf& leaf : parameter.layout.leaves) {
      line += fmt::format(" {}@{} {}", leaf.name, leaf.offset, leaf.type.name());
      if (leaf.length > 1) line += fmt::format("[{}]", leaf.length);
      if (leaf.pointee) line += "->" + leaf.pointee->name();
    }
  }
  return lines;
}

TEST(SourceSignatures, OpenclStructsAreLaidOutAsOnADevice) {
  const SourceSignatures found = signatures_of_text("k.cl", R"(#include "types.h"
    typedef struct { short id; long at; } Link;
    struct Box { real_t mass; float3 pull; Link links[2]; uchar grid[2][3]; global int* more; };
    typedef struct __attribute__((packed)) { char c; int i; } Packed;
    typedef union { int i; float f; } Either;
    constant float4 unit = (float4)(1, 0, 0, 0);
    struct Box make(void) { struct Box b; b.pull.xy = (float2)(1, 2); return b; }
    int row(void) { return get_global_id(1); }
    #define KERNEL(name, T) kernel void name(global T* restrict a) { a[0] = 0; }
    kernel __attribute__((reqd_work_group_size(SIDE, 1 << 2, 1)))
    void first(constant struct Box* boxes, Packed p, global volatile Either* e, local half* h,
               read_only image2d_t in, write_only image3d_t out, sampler_t s, double16 wide) {
      read_imagef(in, s, (int2)(0, row()));
    }
    KERNEL(second, TYPE))",
                                                    {"-D", "TYPE=uint2", "-cl-mad-enable"});
  ASSERT_THAT(names_in(found.kernels), ElementsAre("first", "second"));
  const SourceKernel& first = found.kernels[0];
  EXPECT_THAT(parameters_as_text(first.parameters),
              ElementsAre("buffer const Box* boxes, 80: mass@0 f32 pull@16 f32x3 links[0].id@32 i16"
                          " links[0].at@40 i64 links[1].id@48 i16 links[1].at@56 i64 grid@64 u8[6]"
                          " more@72 u64->i32",
                          "value Packed p, 5: c@0 i8 i@1 i32",
                          "buffer Either* e, 4:", "local __local half* h, 2: @0 f16",
                          "texture image2d_t in, 0:", "surface image3d_t out, 0:",
                          "sampler sampler_t s, 0:", "value double16 wide, 128: @0 f64x16"));
  EXPECT_THAT(present(first.required_block), ElementsAre(8, 4, 1));
  EXPECT_EQ(first.dimensions, 2U);
  EXPECT_THAT(first.texture_calls, ElementsAre("read_imagef"));
  EXPECT_THAT(parameters_as_text(found.kernels[1].parameters),
              ElementsAre("buffer uint2* a, 8: @0 u32x2"));
  EXPECT_FALSE(found.kernels[1].required_block);
  EXPECT_EQ(found.kernels[1].dimensions, 1U);
  EXPECT_EQ(found.macros.at("SIDE"), "(2 << 2)");
}

TEST(SourceSignatures, CudaKernelsComeWithTheirBoundsAndVariables) {
  const SourceSignatures found = signatures_of_text("k.cu", R"(#include "types.h"
    struct Base { bool on; };
    struct Box : Base { float3 pull; const real_t* more; static const int most = 3; };
    __constant__ real_t gains[SIDE];
    __constant__ int table[2] = {1, 2};
    namespace ns {
    __global__ void __launch_bounds__(64) first(Box box, int, double (*rows)[3]) {
      extern __shared__ float staged[];
      rows[threadIdx.y][0] = staged[0] + gains[table[threadIdx.x]];
    }
    }
    template <class T, int N> __global__ void second(T* a) { a[0] = N; })",
                                                    {}, {"second<real_t, SIDE>"});
  ASSERT_THAT(names_in(found.kernels), ElementsAre("ns::first", "second<real_t, SIDE>"));
  const SourceKernel& first = found.kernels[0];
  EXPECT_THAT(parameters_as_text(first.parameters),
              ElementsAre("value Box box, 24: on@0 u8 pull@4 f32x3 more@16 u64->f32",
                          "value int, 4: @0 i32", "buffer double[]* rows, 24: @0 f64[3]"));
  EXPECT_EQ(first.most_threads, 64U);
  EXPECT_EQ(first.dimensions, 2U);
  EXPECT_TRUE(first.has_dynamic_shared);
  EXPECT_THAT(first.constants, ElementsAre("gains"));
  EXPECT_THAT(parameters_as_text(found.constants),
              ElementsAre("buffer real_t[] gains, 32: @0 f32[8]"));
  EXPECT_FALSE(found.kernels[1].has_dynamic_shared);
  EXPECT_THAT(found.kernels[1].constants, testing::IsEmpty());
  EXPECT_EQ(found.macros.at("SIDE"), "(2 << 2)");
}

TEST(SourceSignatures, TheToolkitsTypesAreNumbers) {
  if (!find_program("nvcc")) GTEST_SKIP() << "the headers come with nvcc";
  const SourceSignatures found = signatures_of_text("k.cu", R"(#include <cuComplex.h>
    #include <cuda_fp16.h>
    #include <cuda/std/complex>
    #include <thrust/complex.h>
    __global__ void k(cuFloatComplex* a, cuda::std::complex<double>* b, thrust::complex<float> c,
                      __half* h, __half2 pair, cudaTextureObject_t t, cudaSurfaceObject_t s) {
      a->x = tex2D<float>(t, 0, 0);
    })");
  EXPECT_THAT(
      parameters_as_text(found.kernels.at(0).parameters),
      ElementsAre("buffer cuFloatComplex* a, 8: @0 f32x2",
                  "buffer complex<double>* b, 16: @0 f64x2", "value complex<float> c, 8: @0 f32x2",
                  "buffer __half* h, 2: @0 f16", "value __half2 pair, 4: @0 f16x2",
                  "texture cudaTextureObject_t t, 0:", "surface cudaSurfaceObject_t s, 0:"));
  EXPECT_THAT(found.kernels.at(0).texture_calls, ElementsAre("tex2D<float>"));
}

TEST(SourceSignatures, ARefusalNamesTheUsersLine) {
  EXPECT_THAT([] { signatures_of_text("k.cl", "\nkernel void k(global Lost* a) {}"); },
              ThrowsMessage<InputError>(testing::AllOf(HasSubstr("k.cl:2"), HasSubstr("Lost"))));
  EXPECT_THAT([] { signatures_of_text("k.cu", "\n__global__ void k(Lost* a) {}"); },
              ThrowsMessage<InputError>(testing::ContainsRegex("k.cu[(:]2.*Lost")));
  EXPECT_THAT(signatures_of_text("k.cl", "int f(void) { return 1; }").kernels, testing::IsEmpty());
}

}  // namespace
}  // namespace twinkern::test
