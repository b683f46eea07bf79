#include "core/util/errors.hpp"
#include "tests/emulator/small_kernel.hpp"

// The oracle's tables hold these instructions' results. The tests here are of what its forms cannot
// show: lanes that have exited, faults and refusals.
namespace twinkern::test {
namespace {

using testing::HasSubstr;

std::string fragment_product(const std::string& opcode) {
  return opcode + " {%r0, %r1, %r2, %r3}, {%t, %t}, {%t}, {%t, %t, %t, %t};";
}

TEST(WarpInstructions, LanesThatHaveExitedCountAsOnAnH200) {
  const auto first_twelve = [](const std::string& instruction) {
    return SmallKernel{.body = "setp.lt.u32 %p0, %t, 12; @!%p0 exit; add.u32 %r1, %t, 256; " +
                               instruction + "; st.global.u32 [%own], %r0;",
                       .words = 12}
        .run();
  };
  EXPECT_THAT(first_twelve("shfl.sync.down.b32 %r0, %r1, 8, 31, -1"),
              has_words(12, [](unsigned k) { return k < 4 ? 264 + k : 0; }));
  EXPECT_THAT(first_twelve("vote.sync.ballot.b32 %r0, %p0, -1"), testing::Each(0xfff));
  EXPECT_THAT(first_twelve("vote.sync.all.pred %p1, %p0, -1; selp.u32 %r0, 1, 0, %p1"),
              testing::Each(1));
  EXPECT_THAT(first_twelve("match.all.sync.b64 %r0, %out, -1"), testing::Each(0xfff));
  EXPECT_THAT(first_twelve("redux.sync.min.u32 %r0, %r1, -1"), testing::Each(256));
}

TEST(WarpInstructions, AMatrixInstructionNeedsEveryLane) {
  for (const std::string& body :
       {fragment_product("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32"),
        fragment_product("mma.sync.aligned.m16n8k16.row.col.s32.s8.s8.s32"),
        std::string("movmatrix.sync.aligned.m8n8.trans.b16 %r0, %t;"),
        std::string("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%r0}, [%t];"),
        std::string("wmma.load.c.sync.aligned.row.m8n8k32.s32 {%r0, %r1}, [%out];")}) {
    EXPECT_THAT((SmallKernel{.body = body, .threads = 31}.error()), HasSubstr("all 32 threads"));
  }
}

TEST(WarpInstructions, AMatrixStaysWithinItsBuffer) {
  const std::string store = "wmma.store.d.sync.aligned.row.m8n8k32.s32 [%out], {%t, %t}, ";
  EXPECT_THAT((SmallKernel{.body = store + "8;", .words = 64}.run()),
              has_words(64, [](unsigned k) { return k / 2; }));
  for (const char* stride : {"12;", "0xfffffffc;"})
    EXPECT_THAT((SmallKernel{.body = store + stride, .words = 64}.error()), HasSubstr("Invalid"));
}

TEST(WarpInstructions, TheRowsOfLdmatrixAreAlignedToSixteenBytes) {
  SmallKernel kernel{
      ".shared .align 16 .b8 tile[256]; "
      "ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%r0}, [tile+8];"};
  EXPECT_THAT(kernel.error(), HasSubstr("isaligned"));
}

TEST(WarpInstructions, UnknownProductsAreRefusedByName) {
  for (const char* opcode : {"mma.sp.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32",
                             "mma.sync.aligned.m16n8k8.col.col.f32.f16.f16.f32",
                             "mma.sync.aligned.m16n8k8.row.col.f32.f16.bf16.f32",
                             "mma.sync.aligned.m16n8k256.row.col.f32.f16.f16.f32",
                             "mma.sync.aligned.m16n8k8.row.col.satfinite.f32.f16.f16.f32",
                             "mma.sync.aligned.m16n8k16.row.col.f32.s8.s8.f32",
                             "wmma.mma.sync.aligned.row.col.m32n8k256.s32.b1.b1.s32",
                             "wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16"}) {
    EXPECT_THAT(SmallKernel{fragment_product(opcode)}.error<Unsupported>(), HasSubstr(opcode));
  }
}

TEST(WarpInstructions, AnInstructionNeedsItsArchitectureAndAllItsRegisters) {
  SmallKernel reduction{.body = "redux.sync.add.u32 %r0, %t, -1;", .target = 75};
  EXPECT_THAT(reduction.error<CompileError>(), HasSubstr("sm_80"));
  SmallKernel product{fragment_product("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32")};
  EXPECT_THAT(product.error<CompileError>(), HasSubstr("4 registers"));
}

}  // namespace
}  // namespace twinkern::test
