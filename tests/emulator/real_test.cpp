#include <cmath>

#include "core/util/errors.hpp"
#include "core/util/text.hpp"
#include "emulator/instructions/real/elementary_functions.hpp"
#include "emulator/instructions/real_formats.hpp"
#include "tests/emulator/small_kernel.hpp"

namespace twinkern::test {
namespace {

TEST(EmulatedReals, RefuseFormsThatTheManualDoesNotDefine) {
  for (const char* statement : {"fma.f32 %r0, %r1, %r2, %r3;",
                                "div.f64 %rd0, %rd1, %rd2;",
                                "add.ftz.f64 %rd0, %rd1, %rd2;",
                                "div.rn.sat.f32 %r0, %r1, %r2;",
                                "add.rz.f16 %h0, %h1, %h2;",
                                "mul.ftz.bf16 %h0, %h1, %h2;",
                                "fma.rz.bf16 %h0, %h1, %h2, %h3;",
                                "fma.rn.oob.f16 %h0, %h1, %h2, %h3;",
                                "min.f32 %r0, %r1, %r2, %r3;",
                                "max.abs.f32 %r0, %r1, %r2;",
                                "sin.f32 %r0, %r1;",
                                "sin.approx.f64 %rd0, %rd1;",
                                "rcp.approx.f64 %rd0, %rd1;",
                                "ex2.approx.bf16 %h0, %h1;",
                                "setp.lo.f32 %p0, %r1, %r2;",
                                "set.eq.u16.f32 %h0, %r1, %r2;",
                                "cvt.s32.f32 %r0, %r1;",
                                "cvt.f32.f64 %r0, %rd1;",
                                "cvt.rn.f64.f32 %rd0, %r1;",
                                "cvt.rm.f16x2.f32 %r0, %r1, %r2;",
                                "cvt.rn.e4m3x2.f32 %h0, %r1, %r2;",
                                "cvt.rs.f16x2.f32 %r0, %r1, %r2, %r3;",
                                "cvt.rn.f32.b32 %r0, %r1;"}) {
    EXPECT_THAT(SmallKernel{statement}.error<Unsupported>(),
                testing::HasSubstr(split(statement, ' ')[0]));
  }
}

TEST(EmulatedReals, RoundOneWayForOneInstructionOnly) {
  SmallKernel kernel{.body = R"(
      add.rp.f32 %r0, 0f3F800000, 0f30000000; add.f32 %r0, %r0, 0f30000000;
      st.global.u32 [%own], %r0; add.rp.f32 %r0, %r0, 0f30000000;)"};
  EXPECT_THAT(kernel.run(), testing::Each(0x3f800001U));
  const volatile float tiny = 0x1p-31F;
  EXPECT_EQ(1 + tiny, 1.0F);
}

TEST(EmulatedReals, RoundEveryTieBetweenHalvesToEven) {
  using emulator::RoundingMode;
  for (const emulator::Type type : {emulator::Type::f16, emulator::Type::bf16}) {
    for (std::uint64_t bits = 0; std::isfinite(real_value(type, bits + 1)); ++bits) {
      const double tie = (real_value(type, bits) + real_value(type, bits + 1)) / 2;
      ASSERT_EQ(rounded_bits(type, tie, RoundingMode::nearest), bits + bits % 2);
      ASSERT_EQ(rounded_bits(type, std::nextafter(tie, HUGE_VAL), RoundingMode::nearest), bits + 1);
      ASSERT_EQ(rounded_bits(type, -tie, RoundingMode::up), bits | 0x8000U);
    }
  }
}

// The oracle's table has a few hundred cases of each approximation, and this has every binade.
TEST(EmulatedReals, ApproximateWithinAFloatOfTheHostsLibrary) {
  const auto is_near = [](float found, double exact) {
    const auto nearest = static_cast<float>(exact);
    return std::isnan(exact) ? std::isnan(found) : std::nextafter(found, nearest) == nearest;
  };
  for (std::uint64_t bits = 0; bits <= UINT32_MAX; bits += 65521) {
    const auto a = std::bit_cast<float>(static_cast<std::uint32_t>(bits));
    const double wide = a;
    ASSERT_TRUE(is_near(emulator::approximate_ex2(a), std::exp2(wide))) << a;
    ASSERT_TRUE(is_near(emulator::approximate_lg2(a), std::log2(wide))) << a;
    ASSERT_TRUE(is_near(emulator::approximate_tanh(a), std::tanh(wide))) << a;
  }
}

}  // namespace
}  // namespace twinkern::test
