#include "emulator/check/fault_finder.hpp"

#include "core/util/errors.hpp"
#include "tests/emulator/small_kernel.hpp"

namespace twinkern::test {
namespace {

/// Gives each fault's words, and its lines counted from the body's first.
Strings faults_found_in(SmallKernel kernel) {
  emulator::FaultFinder finder;
  kernel.monitor = &finder;
  kernel.error();
  Strings found;
  for (const Fault& fault : finder.faults()) {
    found.push_back(fault.what);
    for (const SourcePlace& place : fault.places)
      found.back() += fmt::format(" {}{}", place.file, place.line - SmallKernel::first_line + 1);
  }
  return found;
}

TEST(FaultFinder, VolatileAccessesWithinAWarpNeedATargetThatMovesInStep) {
  SmallKernel kernel{R"(.shared .b32 s[64]; mov.u32 %r0, s; mad.lo.u32 %r0, %t, 4, %r0;
      st.volatile.shared.u32 [%r0], %t; xor.b32 %r1, %r0, 4;
      ld.volatile.shared.u32 %r2, [%r1]; st.global.u32 [%own], %r2;)"};
  EXPECT_EQ(faults_found_in(kernel), Strings{"Relies on a warp moving in step 2 3"});
  kernel.target = 60;
  EXPECT_EQ(faults_found_in(kernel), Strings{});
  kernel.threads = 64;
  kernel.body = replace_all(kernel.body, "%r0, 4;", "%r0, 128;");
  EXPECT_EQ(faults_found_in(kernel), Strings{"Read-write data race in shared memory 2 3"});
}

TEST(FaultFinder, OrderPassesThroughAWarpThatMeetsBothOthers) {
  SmallKernel kernel{R"(shr.u32 %r0, %t, 5; setp.eq.u32 %p0, %r0, 0; setp.eq.u32 %p2, %r0, 2;
      @%p0 st.global.u32 [%own], %t;
      @!%p2 bar.sync 1, 64; @!%p0 bar.sync 2, 64;
      @%p2 ld.global.u32 %r1, [%own+-256]; @%p2 st.global.u32 [%own], %r1;)",
                     "", 96};
  EXPECT_EQ(faults_found_in(kernel), Strings{});
  kernel.body = replace_all(kernel.body, "@!%p2 bar.sync 1, 64; @!%p0 bar.sync 2, 64;",
                            "@!%p0 bar.sync 2, 64; @!%p2 bar.sync 1, 64;");
  EXPECT_EQ(faults_found_in(kernel), Strings{"Read-write data race in global memory 2 4"});
}

TEST(FaultFinder, ArrivingOrdersNothingForTheWarpThatGoesOn) {
  const SmallKernel kernel{R"(setp.lt.u32 %p0, %t, 32;
      @!%p0 st.global.u32 [%own], %t;
      @%p0 bar.arrive 1, 64; @!%p0 bar.sync 1, 64;
      @%p0 ld.global.u32 %r1, [%own+128]; @%p0 st.global.u32 [%own], %r1;)",
                           "", 64};
  EXPECT_EQ(faults_found_in(kernel), Strings{"Read-write data race in global memory 2 4"});
}

TEST(FaultFinder, ALaunchWithTooManyRecordsIsRefused) {
  emulator::FaultFinder finder(1U << 20U);
  SmallKernel kernel{"st.global.u32 [%own], %t;", "", 1024, 4};
  kernel.monitor = &finder;
  EXPECT_EQ(kernel.error<Unsupported>(), "no error");
  kernel.blocks = 64;
  EXPECT_THAT(kernel.error<Unsupported>(), testing::HasSubstr("would take over 1.0 MiB"));
}

}  // namespace
}  // namespace twinkern::test
