#include "core/util/errors.hpp"
#include "core/util/text.hpp"
#include "tests/emulator/small_kernel.hpp"

namespace twinkern::test {
namespace {

TEST(EmulatedIntegers, RefuseFormsThatHaveNoMeaning) {
  for (const char* statement :
       {"add.sat.u32 %r0, %r1, %r2;", "sub.s16x2 %r0, %r1, %r2;", "add.cc.u16 %h0, %h1, %h2;",
        "mul.s32 %r0, %r1, %r2;", "mul.wide.s64 %rd0, %rd1, %rd2;", "abs.u32 %r0, %r1;",
        "mad.lo.sat.s32 %r0, %r1, %r2, %r3;", "min.relu.u32 %r0, %r1, %r2;",
        "setp.lt.b32 %p0, %r1, %r2;", "setp.lo.s32 %p0, %r1, %r2;", "setp.ltu.s32 %p0, %r1, %r2;",
        "shf.l.b32 %r0, %r1, %r2, %r3;", "vadd4.u32.u32.u32.sat.add %r0, %r1, %r2, %r3;"}) {
    EXPECT_THAT(SmallKernel{statement}.error<Unsupported>(),
                testing::HasSubstr(split(statement, ' ')[0]));
  }
}

TEST(EmulatedIntegers, RefuseVideoFormsThatAreNotHeldToACard) {
  for (const char* statement :
       {"vadd.u32.u32.u32.sat %r0, %r1, %r2;", "vadd.s32.s32.s32.min %r0, %r1, %r2, %r3;",
        "vmin4.u32.s32.u32 %r0, %r1, %r2, %r3;", "vadd.u32.u32.u32 %r0, %r1.b0, %r2;",
        "vadd.u32.u32.u32 %r0.h1, %r1, %r2, %r3;", "vadd2.u32.u32.u32 %r0.h0, %r1, %r2, %r3;",
        "vadd4.u32.u32.u32 %r0, %r1.b0123, %r2, %r3;"}) {
    EXPECT_THAT(SmallKernel{statement}.error<Unsupported>(),
                testing::HasSubstr(split(statement, ' ')[0]));
  }
}

// The emulator divides doubles, which would go wrong first just below a multiple of the divisor.
TEST(EmulatedIntegers, DivideExactlyBesideTheLargestMultipleOfADivisor) {
  SmallKernel kernel{.body = R"(
      mad.lo.u32 %r0, %i, 0x9e3779b9, 1; and.b32 %r1, %i, 31; shr.u32 %r0, %r0, %r1;
      max.u32 %r0, %r0, 1; rem.u32 %r1, -1, %r0; not.b32 %r1, %r1;
      bfe.u32 %r2, %i, 5, 1; sub.u32 %r1, %r1, %r2; div.u32 %r1, %r1, %r0;
      st.global.u32 [%own], %r1;)",
                     .blocks = 1024};
  EXPECT_THAT(kernel.run(), has_words(32 * 1024, [](std::uint32_t i) {
                const std::uint32_t divisor = std::max((i * 0x9e3779b9U + 1) >> (i % 32), 1U);
                return UINT32_MAX / divisor - i / 32 % 2;
              }));
}

}  // namespace
}  // namespace twinkern::test
