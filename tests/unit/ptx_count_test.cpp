#include <gtest/gtest.h>

#include "core/files.hpp"
#include "ptx_tools/count.hpp"

namespace twinkern::test {
namespace {

TEST(PtxCount, CountsTheOutputOfFourCompilers) {
  const std::map<std::string, std::uint64_t> expected{{"cuda_compute_60", 31},
                                                      {"cuda_compute_70", 31},
                                                      {"opencl_nvidia", 33},
                                                      {"opencl_clang", 27}};
  for (const auto& [name, instructions] : expected) {
    const auto module = ptx::count_instructions(read_file("tests/data/ptx/" + name + ".ptx"));
    ASSERT_EQ(module.functions.size(), 1U) << name;
    EXPECT_EQ(module.functions[0].instructions, instructions) << name;
    EXPECT_TRUE(module.functions[0].is_entry);
  }
}

TEST(PtxCount, CountsOnlyExecutableStatements) {
  const auto module = ptx::count_instructions(R"(
.version 8.0
.target sm_90
.file 1 "a;b{.cu"
.global .u32 table[2] = {1, 2};
.extern .func (.param .b32 r) declared(.param .b32 a);
.func (.param .b32 r) helper() { ret; }
.visible .entry main(.param .u64 p) .maxntid 128, 1, 1
{
  .reg .pred %p<2>;  // add.s32 %r1, %r1, 1;
  .loc 1 2 3
  ld.global.v2.f64 {%fd1, %fd2}, [%rd1]; /* ret; */ mov.u32 %r1, 0;
$L1: @!%p1 bra $L1;
  { .param .b32 a;
    call.uni (r),
      declared, (a);
  }
  .pragma "nounroll";
  ret;
})");
  EXPECT_EQ(module.target, "sm_90");
  ASSERT_EQ(module.functions.size(), 2U);
  EXPECT_EQ(module.functions[0].name, "helper");
  const std::map<std::string, std::uint64_t> opcodes{
      {"ld.global.v2.f64", 1}, {"mov.u32", 1}, {"bra", 1}, {"call.uni", 1}, {"ret", 1}};
  EXPECT_EQ(module.functions[1].opcodes, opcodes);
  EXPECT_EQ(module.functions[1].instructions, 5U);
}

TEST(PtxCount, RefusesATruncatedBody) {
  EXPECT_THROW(ptx::count_instructions(".version 8.0\n.entry k() { mov.u32 %r1, 0;"),
               ptx::SyntaxError);
}

}  // namespace
}  // namespace twinkern::test
