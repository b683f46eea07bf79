#include "core/util/errors.hpp"
#include "tests/emulator/small_kernel.hpp"

namespace twinkern::test {
namespace {

using testing::HasSubstr;

const std::string fibonacci_in_ptx = R"(
.func (.param .b32 result) fibonacci(.param .b32 n) {
  .reg .pred small; .reg .b32 a, b; .reg .b64 wide; .local .b32 kept;
  ld.param.b32 a, [n]; setp.lt.u32 small, a, 2; @small bra done;
  mov.u64 wide, kept; st.local.u32 [wide], a; sub.u32 a, a, 1;
  { .param .b32 in, out; st.param.b32 [in], a; call (out), fibonacci, (in); ld.param.b32 b, [out]; }
  cvta.local.u64 wide, kept; ld.u32 a, [wide]; sub.u32 a, a, 2;
  { .param .b32 in, out; st.param.b32 [in], a; call (out), fibonacci, (in); ld.param.b32 a, [out]; }
  add.u32 a, a, b;
done: st.param.b32 [result], a; ret; })";

TEST(EmulatedCalls, LanesRecurseToDifferentDepths) {
  SmallKernel kernel{"call (%r0), fibonacci, (%t); st.global.u32 [%own], %r0;", fibonacci_in_ptx,
                     12};
  EXPECT_THAT(kernel.run(), testing::ElementsAre(0, 1, 1, 2, 3, 5, 8, 13, 21, 34, 55, 89));
}

TEST(EmulatedCalls, EndlessRecursionIsAStackOverflow) {
  EXPECT_THAT((SmallKernel{"call again;", ".func again() { call again; }"}.error()),
              HasSubstr("Stack overflow"));
}

const std::string table_of_functions = R"(
.func (.reg .b32 y) twice(.reg .b32 x) { add.u32 y, x, x; }
.func (.reg .b32 y) square(.reg .b32 x) { mul.lo.u32 y, x, x; ret; }
.global .u64 table[] = {twice, square, 12345};)";

TEST(EmulatedCalls, EachLaneCallsThroughItsOwnPointer) {
  SmallKernel kernel{R"(rem.u32 %r1, %t, 2; mov.u64 %rd0, table; mad.wide.u32 %rd0, %r1, 8, %rd0;
    ld.global.u64 %rd1, [%rd0]; type: .callprototype (.reg .b32 _) _ (.reg .b32 _);
    call (%r0), %rd1, (%t), type; st.global.u32 [%own], %r0;)",
                     table_of_functions};
  EXPECT_THAT(kernel.run(),
              has_words(32, [](std::uint32_t k) { return k * (k % 2 == 0 ? 2 : k); }));
  kernel.body.replace(kernel.body.find("%t, 2"), 5, "%t, 3");
  EXPECT_THAT(kernel.error(), HasSubstr("Call of 0x3039, which is no function"));
}

TEST(EmulatedCalls, AnIndexedBranchStaysInItsTable) {
  SmallKernel kernel{R"(targets: .branchtargets a, b, a; brx.idx %t, targets;
    a: st.global.u32 [%own], 1; ret; b: st.global.u32 [%own], 2;)",
                     "", 3};
  EXPECT_THAT(kernel.run(), testing::ElementsAre(1, 2, 1));
  kernel.threads = 4;
  EXPECT_THAT(kernel.error(), HasSubstr("beyond its table of targets, by thread (3,0,0)"));
}

std::string text_variable(const std::string& name, const std::string& text) {
  std::string bytes;
  for (const char letter : text) bytes += fmt::format("{}, ", static_cast<int>(letter));
  return fmt::format(".global .b8 {}[] = {{{}0}};", name, bytes);
}

TEST(EmulatedCalls, PrintfFormatsAsInC) {
  SmallKernel kernel{
      R"(.local .align 8 .b8 values[48]; st.local.u32 [values], %t; st.local.u32 [values+4], -2;
    st.local.f64 [values+8], 2.5; mov.u64 %rd0, word; st.local.u64 [values+16], %rd0;
    st.local.u32 [values+24], 65; st.local.u64 [values+32], -5000000000; st.local.v2.u32 [values+40], {4, 255};
    cvta.local.u64 %rd1, values; mov.u64 %rd0, format; call (%r0), vprintf, (%rd0, %rd1);)",
      ".extern .func (.param .b32 r) vprintf(.param .b64 a, .param .b64 b);" +
          text_variable("format", "%d %u {%6.2f} %-4s|%c %lld %0*x 100%%\n") +
          text_variable("word", "ab"),
      2};
  kernel.run();
  EXPECT_EQ(kernel.printed,
            "0 4294967294 {  2.50} ab  |A -5000000000 00ff 100%\n"
            "1 4294967294 {  2.50} ab  |A -5000000000 00ff 100%\n");
}

TEST(EmulatedCalls, AFailedAssertionNamesItsTextAndThread) {
  SmallKernel kernel{R"(mov.u64 %rd0, claim; mov.u64 %rd1, file; setp.eq.u32 %p0, %t, 9;
    @%p0 call __assertfail, (%rd0, %rd1, 12, %rd1, 1);)",
                     ".extern .func __assertfail(.param .b64 a, .param .b64 b, .param .b32 c, "
                     ".param .b64 d, .param .b64 e);" +
                         text_variable("claim", "i != 9") + text_variable("file", "k.cu")};
  EXPECT_THAT(kernel.error(), HasSubstr("Assertion `i != 9` failed (k.cu:12), by thread (9,0,0)"));
}

TEST(EmulatedDecoding, WhatItDoesNotRunIsRefusedWithItsNameAndLine) {
  for (const std::string opcode : {"wgmma.fence.sync.aligned", "ret.sideways", "stacksave.u64"}) {
    EXPECT_THAT(SmallKernel{"trap;\n" + opcode + ";"}.error<Unsupported>(),
                HasSubstr(opcode + ", at line 6 "));
  }
  EXPECT_THAT(SmallKernel{"mov.u32 %r0, %r1, %r2;"}.error<Unsupported>(),
              HasSubstr("mov.u32 with these operands"));
  EXPECT_THAT(SmallKernel{"mov.u32 %r0, %pm0;"}.error<Unsupported>(), HasSubstr("%pm0"));
  EXPECT_THAT((SmallKernel{"call (%rd0), malloc, (8);",
                           ".extern .func (.param .b64 r) malloc(.param .b64 n);"}
                   .error<Unsupported>()),
              HasSubstr("call of malloc"));
  EXPECT_THAT((SmallKernel{"", "", 1, 1, 100}.error<Unsupported>()), HasSubstr("sm_100"));
}

TEST(EmulatedCalls, ATrapIsAFaultUnlessTheKernelAsksForItsGrid) {
  EXPECT_THAT(SmallKernel{"trap;"}.error(), HasSubstr("Trap"));
  EXPECT_THAT(SmallKernel{"mov.u32 %r0, %envreg1; trap;"}.error<Unsupported>(),
              HasSubstr("cooperative launch"));
}

TEST(EmulatedDecoding, OnlyWhatAKernelReachesIsDecoded) {
  EXPECT_THAT(
      (SmallKernel{"st.global.u32 [%own], 3;", ".entry other() { wgmma.fence.sync.aligned; }"}
           .run()),
      testing::Each(3));
}

TEST(EmulatedDecoding, MalformedPtxIsAnErrorAtItsLine) {
  EXPECT_THAT(SmallKernel{"add.u64 %rd0, %r0, 1;"}.error<CompileError>(),
              HasSubstr("line 5 of the PTX: in add.u64, %r0 has 32 bits"));
  EXPECT_THAT(SmallKernel{"bra nowhere;"}.error<CompileError>(), HasSubstr("no label nowhere"));
  EXPECT_THAT(SmallKernel{"mov.u32 %r16, 0;"}.error<CompileError>(),
              HasSubstr("declared register"));
}

TEST(EmulatedDecoding, InnerScopesHaveTheirOwnNames) {
  SmallKernel kernel{R"(mov.u32 %r0, 1; { .reg .b32 %r0; mov.u32 %r0, 5; bra over; trap; over: }
    { bra over; trap; over: } .reg .v2 .b32 pair; mov.v2.b32 pair, {%r0, (1 << 4) + 2 * 3};
    mov.v2.b32 pair, {pair.y, pair.x}; st.global.v2.u32 [%out], pair;)", "", 1, 1, 90, 2};
  EXPECT_THAT(kernel.run(), testing::ElementsAre(22, 1));
}

}  // namespace
}  // namespace twinkern::test
