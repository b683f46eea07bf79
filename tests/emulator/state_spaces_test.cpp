#include "core/util/errors.hpp"
#include "tests/emulator/small_kernel.hpp"

namespace twinkern::test {
namespace {

using testing::HasSubstr;

TEST(EmulatedMemory, OneGenericLoadReachesEverySpace) {
  SmallKernel kernel{
      R"(.shared .b32 near; .local .b32 own; st.shared.u32 [near], 10; st.local.u32 [own], %t;
    cvta.shared.u64 %rd0, near; setp.eq.u32 %p0, %t, 1; @%p0 cvta.local.u64 %rd0, own;
    setp.eq.u32 %p0, %t, 2; @%p0 ld.global.u64 %rd0, [pointer];
    setp.eq.u32 %p0, %t, 3; @%p0 cvta.global.u64 %rd0, far;
    ld.u32 %r0, [%rd0]; isspacep.shared %p1, %rd0; @%p1 add.u32 %r0, %r0, 100; st.u32 [%own], %r0;)",
      ".global .u64 pointer = generic(grid) + 12; .const .u32 grid[2][3] = {{1}, {30, 31}}; "
      ".global .f32 far = 0f00000028;",
      4};
  EXPECT_THAT(kernel.run(), testing::ElementsAre(110, 1, 30, 40));
}

TEST(EmulatedMemory, EveryBadAccessIsAFaultThatSaysWhereItFell) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"ld.global.u32 %r0, [%own+4];",
       "Invalid global read of size 4 at byte 128 of a buffer of 128 bytes, by thread (31,0,0)"},
      {"st.u32 [%own+-8], 0;", "Invalid global write of size 4 at 8 bytes before a buffer"},
      {"ld.global.u32 %r0, [%out+1000000000];", "at byte 1000000000 of a buffer"},
      {"ld.global.v2.u32 {%r0, %r1}, [%out+4];", "Misaligned global read of size 8"},
      {"red.add.u32 [0], 1;",
       "Invalid global atomic of size 4 at address 0x0, which is in no buffer"},
      {".shared .b32 s[4]; st.shared.u32 [s+16], 0;",
       "Invalid shared write of size 4 at byte 16 of the 16 bytes"},
      {".shared .b32 s[4]; ld.shared.u32 %r0, [s+-4];",
       "4 bytes before the 16 bytes of shared memory"},
      {".shared .b32 s; cvta.shared.u64 %rd0, s; ld.global.u32 %r0, [%rd0];", "in no buffer"},
      {".local .b32 l[2]; ld.local.u32 %r0, [l+8];", "Invalid local read"},
      {"ld.param.u32 %r0, [buffer+8];", "Invalid parameter read"},
      {".const .b32 c; cvta.const.u64 %rd0, c; st.u32 [%rd0], 1;", "which kernels only read"},
      {".global .b32 g; ld.global.u32 %r0, [g+4];", "at byte 4 of the 4 bytes of g"},
      {"tex.1d.v4.u32.s32 {%r0, %r1, %r2, %r3}, [%out, {%t}];", "Invalid texture object"}};
  for (const auto& [body, message] : cases)
    EXPECT_THAT(SmallKernel{body}.error(),
                testing::AllOf(HasSubstr(message), HasSubstr("at line 5 of the PTX")));
}

TEST(EmulatedMemory, ALocalVariableOutlivesAnEarlierScope) {
  SmallKernel kernel{R"(mov.u32 %r0, 0; again: { .local .b32 inner; st.local.u32 [inner], 9; }
    .local .b32 outer; setp.eq.u32 %p0, %r0, 0; mov.u32 %r0, 1; @%p0 st.local.u32 [outer], 4; @%p0 bra again;
    ld.local.u32 %r1, [outer]; st.global.u32 [%own], %r1;)"};
  EXPECT_THAT(kernel.run(), testing::Each(4));
}

TEST(EmulatedMemory, AParametersGenericAddressIsAlsoAGlobalOne) {
  SmallKernel kernel{
      R"(cvta.param.u64 %rd0, buffer; isspacep.global %p0, %rd0; isspacep.local %p1, %rd0;
    selp.u32 %r0, 1, 0, %p0; @%p1 mov.u32 %r0, 2; st.global.u32 [%own], %r0;)"};
  EXPECT_THAT(kernel.run(), testing::Each(1));
}

TEST(EmulatedMemory, AVectorAtomicThatSwapsItsRegistersIsRefused) {
  EXPECT_THAT(
      SmallKernel{"atom.global.add.v2.f32 {%r0, %r1}, [%out], {%r1, %r0};"}.error<Unsupported>(),
      HasSubstr("a later value"));
}

TEST(EmulatedMemory, AnInactiveLanesAddressIsNotChecked) {
  EXPECT_THAT(SmallKernel{"setp.lt.u32 %p0, %t, 31; @%p0 st.global.u32 [%own+4], 1;"}.run(),
              has_words(32, [](std::uint32_t k) { return k == 0 ? 0 : 1; }));
}

TEST(EmulatedMemory, DynamicSharedMemoryFollowsTheStaticAndStartsUnwritten) {
  SmallKernel kernel{R"(.shared .b8 fixed[3]; st.shared.u8 [fixed], 1; ld.shared.u32 %r0, [open];
    st.global.u32 [%own], %r0; st.shared.u32 [open+60], 0;)",
                     ".extern .shared .align 4 .b8 open[];"};
  kernel.dynamic_shared_bytes = 64;
  EXPECT_THAT(kernel.run(), testing::Each(0xffffffff));
  kernel.dynamic_shared_bytes = 60;
  EXPECT_THAT(kernel.error(), HasSubstr("Invalid shared write"));
  kernel.dynamic_shared_bytes = std::uint64_t{227} << 10U;
  EXPECT_THAT(kernel.error<Unsupported>(), HasSubstr("shared memory"));
}

TEST(EmulatedMemory, AnAsynchronousCopyArrivesOnlyWhenItsGroupIsWaitedFor) {
  SmallKernel kernel{R"(.shared .b32 s[2]; st.global.v2.u32 [%out], {5, 0x0706};
    cp.async.ca.shared.global [s], [%out], 4; cp.async.commit_group;
    cp.async.ca.shared.global [s+4], [%out+4], 4, 1; cp.async.commit_group; cp.async.wait_group 1;
    ld.shared.v2.u32 {%r0, %r1}, [s]; cp.async.wait_all; ld.shared.u32 %r2, [s+4];
    st.global.v4.u32 [%out], {%r0, %r1, %r2, 0};)", "", 1, 1, 90, 4};
  EXPECT_THAT(kernel.run(), testing::ElementsAre(5, 0xffffffff, 6, 0));
}

TEST(EmulatedMemory, AtomicsOfManyBlocksGiveEachThreadItsOwnTicket) {
  SmallKernel kernel{R"(atom.global.add.u32 %r0, [next], 1; mad.wide.u32 %rd0, %r0, 4, %out;
    red.global.add.u32 [%rd0], 1;)",
                     ".global .u32 next;", 100, 500};
  EXPECT_THAT(kernel.run(), testing::Each(1));
}

}  // namespace
}  // namespace twinkern::test
