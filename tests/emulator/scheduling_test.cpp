#include <random>

#include "tests/emulator/small_kernel.hpp"

// These functions are declared here, since clang's tools cannot read the omp.h of g++.
extern "C" int omp_get_max_active_levels() noexcept;
extern "C" void omp_set_max_active_levels(int levels) noexcept;

namespace twinkern::test {
namespace {

using testing::AllOf;
using testing::Each;
using testing::HasSubstr;

/// Every lane adds 1 to word 0 and keeps what it read before, so all read 0 only if they are
/// together.
const std::string probe_of_togetherness =
    "ld.volatile.global.u32 %r9, [%out]; add.u32 %r10, %r9, 1; st.volatile.global.u32 [%out], "
    "%r10; "
    "st.global.u32 [%own+4], %r9; ret;";

TEST(EmulatedWarps, LanesMeetAgainWhereverTheTextPutsABranch) {
  for (const int target : {60, 90}) {
    SmallKernel kernel{
        "setp.lt.u32 %p0, %t, 5; @%p0 bra cold; join: " + probe_of_togetherness +
            " cold: setp.eq.u32 %p1, %t, 2; @%p1 bra colder; bra join; colder: bra join;",
        "",
        32,
        1,
        target,
        33};
    EXPECT_THAT(kernel.run(), has_words(33, [](std::uint32_t k) { return k == 0 ? 1 : 0; }));
  }
}

TEST(EmulatedWarps, LanesLeaveALoopTogetherThoughItsExitIsWrittenFirst) {
  SmallKernel kernel{
      "mov.u32 %r0, 0; bra loop; done: " + probe_of_togetherness +
          " loop: add.u32 %r0, %r0, 1; setp.gt.u32 %p0, %r0, %t; @%p0 bra done; bra loop;",
      "",
      32,
      1,
      60,
      33};
  EXPECT_THAT(kernel.run(), has_words(33, [](std::uint32_t k) { return k == 0 ? 1 : 0; }));
}

TEST(EmulatedWarps, LanesThatContinueALoopEarlyWaitForTheOthers) {
  SmallKernel kernel{R"(mov.u32 %r0, 0;
    loop: ld.volatile.global.u32 %r1, [%out]; add.u32 %r1, %r1, 1; st.volatile.global.u32 [%out], %r1;
      add.u32 %r0, %r0, 1; setp.eq.u32 %p0, %r0, 5; @%p0 ret;
      setp.lt.u32 %p1, %t, 7; @%p1 bra loop; add.u32 %r2, %r0, 1; bra loop;)", "", 32, 1, 60, 1};
  EXPECT_THAT(kernel.run(), Each(5));
}

const std::string lock_among_lanes = R"(
  again: atom.global.cas.b32 %r0, [%out], 0, 1;
  setp.ne.u32 %p0, %r0, 0; @%p0 bra again;
  ld.volatile.global.u32 %r1, [%out+4]; add.u32 %r1, %r1, 1; st.volatile.global.u32 [%out+4], %r1;
  atom.global.exch.b32 %r0, [%out], 0;)";

TEST(EmulatedWarps, ALockAmongLanesWorksFromSm70AndIsADeadlockBefore) {
  EXPECT_THAT((SmallKernel{lock_among_lanes, "", 64, 3, 70, 2}.run()),
              testing::ElementsAre(0, 192));
  EXPECT_THAT((SmallKernel{lock_among_lanes, "", 32, 1, 60, 2}.error()),
              AllOf(HasSubstr("deadlock: 31 threads wait at line 6 "),
                    HasSubstr("1 thread waits at line 8 "), HasSubstr("compute_70")));
}

// Lanes 0 and 1 take turns in an inner polling loop, so no two yields in a row need be the same
// lane's.
TEST(EmulatedWarps, LanesThatWaitInTurnStillLetTheLastLaneRun) {
  for (int looks = 1; looks < 70; ++looks) {
    SmallKernel kernel{fmt::format(R"(setp.eq.u32 %p0, %t, 2; @%p0 bra last; mov.u32 %r0, %t;
      outer: xor.b32 %r0, %r0, 1; setp.eq.u32 %p1, %r0, 0; @%p1 bra look; mov.u32 %r1, 0;
      inner: ld.volatile.global.u32 %r2, [%out]; add.u32 %r1, %r1, 1; add.u32 %r2, %r2, %r1;
        setp.lt.u32 %p2, %r2, {}; @%p2 bra inner;
      look: ld.volatile.global.u32 %r2, [%out]; setp.eq.u32 %p3, %r2, 0; @%p3 bra outer;
      last: st.volatile.global.u32 [%out], 1;)",
                                   looks),
                       "",
                       3,
                       1,
                       90,
                       1};
    ASSERT_THAT(kernel.run(), Each(1)) << looks;
  }
}

TEST(EmulatedWarps, WarpBarriersInBothBranchesMeet) {
  SmallKernel kernel{R"(setp.lt.u32 %p0, %t, 16; @%p0 bra low;
      st.global.u32 [%own], %t; bar.warp.sync -1; ret;
    low: bar.warp.sync -1; ld.global.u32 %r0, [%own+64]; st.global.u32 [%own], %r0;)"};
  const auto upper_half = has_words(32, [](std::uint32_t k) { return k % 16 + 16; });
  EXPECT_THAT(kernel.run(), upper_half);
  kernel.body = R"(setp.ge.u32 %p0, %t, 16; @%p0 bra high;
      bar.warp.sync -1; ld.global.u32 %r0, [%own+64]; st.global.u32 [%own], %r0; ret;
    high: st.global.u32 [%own], %t; bar.warp.sync -1;)";
  EXPECT_THAT(kernel.run(), upper_half);
}

TEST(EmulatedWarps, LanesAtAWarpBarrierAndAtABlockBarrierAreADeadlock) {
  EXPECT_THAT(SmallKernel{"setp.lt.u32 %p0, %t, 4;\n@%p0 bar.warp.sync -1;\nbar.sync 0;"}.error(),
              AllOf(HasSubstr("4 threads wait at bar.warp.sync on line 6 "),
                    HasSubstr("28 threads wait at bar.sync on line 7 ")));
}

TEST(EmulatedBarriers, ThreadsThatHaveExitedAreNotWaitedFor) {
  for (const int target : {60, 90}) {
    SmallKernel kernel{R"(setp.ge.u32 %p0, %t, 70; @%p0 ret; st.global.u32 [%own], %t; bar.sync 0;
      ld.global.u32 %r0, [%out+276]; setp.lt.u32 %p1, %t, 9; bar.red.popc.u32 %r1, 0, !%p1;
      mad.lo.u32 %r0, %r1, 100, %r0; st.global.u32 [%own], %r0;)",
                       "", 200, 1, target};
    EXPECT_THAT(kernel.run(), has_words(200, [](std::uint32_t k) { return k < 70 ? 6169 : 0; }));
  }
}

TEST(EmulatedBarriers, AConsumerWaitsForProducersThatOnlyArrive) {
  SmallKernel kernel{R"(setp.lt.u32 %p0, %t, 32; @%p0 bra consumer;
      st.global.u32 [%own], 7; bar.arrive 3, 96; ret;
    consumer: bar.sync 3, 96; ld.global.u32 %r0, [%own+256]; st.global.u32 [%own], %r0;)",
                     "", 96};
  EXPECT_THAT(kernel.run(), Each(7));
}

TEST(EmulatedBarriers, AClusterOfOneBlockWaitsForItsThreads) {
  SmallKernel kernel{R"(st.global.u32 [%own], %t; barrier.cluster.arrive; barrier.cluster.wait;
    ld.global.u32 %r0, [%out+252]; st.global.u32 [%own], %r0;)",
                     "", 64};
  EXPECT_THAT(kernel.run(), Each(63));
}

TEST(EmulatedBarriers, ACountBeyondTheBlockIsADeadlock) {
  EXPECT_THAT((SmallKernel{"bar.sync 1, 96;", "", 64}.error()), HasSubstr("deadlock: 64 threads"));
}

TEST(EmulatedBarriers, WarpsAtDifferentBarriersAreADeadlock) {
  EXPECT_THAT((SmallKernel{"shr.u32 %r0, %t, 5; bar.sync %r0;", "", 64}.error()),
              HasSubstr("deadlock: 64 threads wait at bar.sync on line 5 "));
}

/// Each of three phases passes the threads' words one place on, through asynchronous copies.
std::string ring_through_mbarrier(unsigned expected) {
  return fmt::format(R"(.shared .b64 gate; .shared .b32 ring[64];
    setp.eq.u32 %p0, %t, 0; @%p0 mbarrier.init.shared.b64 [gate], {}; bar.sync 0;
    st.global.u32 [%own], %t; mov.u32 %r0, ring; mad.lo.u32 %r1, %t, 4, %r0;
    add.u32 %r2, %t, 1; and.b32 %r2, %r2, 63; mad.lo.u32 %r2, %r2, 4, %r0; mov.u32 %r3, 0;
    turn: cp.async.ca.shared.global [%r1], [%own], 4; cp.async.mbarrier.arrive.noinc.shared.b64 [gate];
    filled: mbarrier.try_wait.parity.shared.b64 %p1, [gate], 0; @!%p1 bra filled;
    ld.shared.u32 %r4, [%r2]; st.global.u32 [%own], %r4; mbarrier.arrive.shared.b64 %rd0, [gate];
    emptied: mbarrier.test_wait.shared.b64 %p1, [gate], %rd0; @!%p1 bra emptied;
    add.u32 %r3, %r3, 1; setp.lt.u32 %p2, %r3, 3; @%p2 bra turn;)",
                     expected);
}

TEST(EmulatedBarriers, AnMbarrierOrdersItsPhasesAndOneThatExpectsTooManyIsADeadlock) {
  EXPECT_THAT((SmallKernel{ring_through_mbarrier(64), "", 64}.run()),
              has_words(64, [](std::uint32_t k) { return (k + 3) % 64; }));
  EXPECT_THAT((SmallKernel{ring_through_mbarrier(65), "", 64}.error()),
              HasSubstr("deadlock: 64 threads wait at line 10 "));
  EXPECT_THAT(SmallKernel{".shared .b64 gate; mbarrier.arrive.shared.b64 _, [gate];"}.error(),
              HasSubstr("Invalid mbarrier"));
}

std::string barrier_across_blocks(std::uint64_t blocks) {
  return fmt::format(R"(setp.ne.u32 %p0, %t, 0; @%p0 bra rest; red.global.add.u32 [%out], 1;
    look: ld.volatile.global.u32 %r0, [%out]; setp.lt.u32 %p1, %r0, {}; @%p1 bra look;
    rest: bar.sync 0;)",
                     blocks);
}

TEST(EmulatedBlocks, WaitForEachOtherAsFarAsACardHoldsThem) {
  EXPECT_THAT((SmallKernel{barrier_across_blocks(264), "", 1024, 264, 90, 1}.run()), Each(264));
  EXPECT_THAT((SmallKernel{barrier_across_blocks(265), "", 1024, 265, 90, 1}.error()),
              HasSubstr("deadlock: 264 threads wait at line 6 "));
}

// OpenMP then runs the runners one after the other, so the second finds that every block is taken.
TEST(EmulatedBlocks, FillACardThoughAHostThreadComesTooLateForAny) {
  SmallKernel kernel{barrier_across_blocks(132), "", 64, 132, 90, 1, 200000};
  const int levels = omp_get_max_active_levels();
  omp_set_max_active_levels(0);
  EXPECT_EQ(kernel.error(), "no error");
  omp_set_max_active_levels(levels);
}

// The other blocks stand still while block 0 is busy, and it then waits for them with a counter.
TEST(EmulatedBlocks, ThatStoodStillGoOnWhileAnotherCountsItsWait) {
  SmallKernel kernel{R"(setp.ne.u32 %p0, %t, 0; @%p0 ret; setp.eq.u32 %p0, %i, 0; @%p0 bra first;
    still: ld.volatile.global.u32 %r0, [%out]; setp.eq.u32 %p1, %r0, 0; @%p1 bra still;
      red.global.add.u32 [%out], 1; ret;
    first: mov.u32 %r1, 0;
    busy: add.u32 %r1, %r1, 1; setp.lt.u32 %p1, %r1, 3000000; @%p1 bra busy;
      st.volatile.global.u32 [%out], 1;
    count: add.u32 %r1, %r1, 1; ld.volatile.global.u32 %r0, [%out]; setp.lt.u32 %p1, %r0, 8;
      @%p1 bra count;)", "", 1024, 8, 90, 1};
  EXPECT_THAT(kernel.run(), Each(8));
}

// Each block takes 4 MiB of local memory and a little more, so a third would pass the limit.
TEST(EmulatedBlocks, StartOnlyAsFarAsTheHostsMemoryIsGrantedToThem) {
  SmallKernel kernel{".local .b8 wide[131072];" + barrier_across_blocks(8), "", 32, 8, 90, 1};
  EXPECT_THAT(kernel.run(), Each(8));
  kernel.max_block_state_bytes = std::uint64_t{12} << 20U;
  EXPECT_THAT(kernel.error(), HasSubstr("deadlock: 2 threads wait at line 6 "));
}

// Every store has four equal words, so a load that finds unequal ones saw half of a store.
TEST(EmulatedBlocks, NeverSeeHalfOfAnotherBlocksWideStore) {
  for (const auto& [type, value] : {std::pair{"b128", "wide"}, {"v2.b64", "{%rd0, %rd1}"}}) {
    SmallKernel kernel{fmt::format(R"(.reg .b128 wide; mov.u32 %r0, 0;
      again: add.u32 %r1, %r0, %i; mov.b64 %rd0, {{%r1, %r1}}; mov.b64 %rd1, %rd0;
        mov.b128 wide, {{%rd0, %rd1}}; st.relaxed.gpu.global.{0} [%out], {1};
        ld.relaxed.gpu.global.b128 wide, [%out]; mov.b128 {{%rd0, %rd1}}, wide;
        setp.ne.u64 %p0, %rd0, %rd1; @%p0 trap;
        add.u32 %r0, %r0, 1; setp.lt.u32 %p1, %r0, 200; @%p1 bra again;)",
                                   type, value),
                       "",
                       1024,
                       8,
                       90,
                       4};
    EXPECT_EQ(kernel.error(), "no error") << type;
  }
}

// The temporary is overwritten at once, so only memory shows that the loop gets anywhere.
TEST(EmulatedBlocks, ALoopThatCountsInMemoryIsNoDeadlock) {
  SmallKernel kernel{R"(again: atom.global.add.u32 %r0, [%out], 1; setp.lt.u32 %p0, %r0, 20000;
    mov.u32 %r0, 0; @%p0 bra again;)",
                     "", 1};
  EXPECT_THAT(kernel.run(), Each(20001));
}

/// Each block of the graph mixes a thread's state, and jumps by one of its bits while fuel is left.
TEST(EmulatedWarps, EveryLaneFollowsItsOwnWayThroughRandomControlFlow) {
  constexpr std::uint32_t count = 9;
  std::mt19937 random(11);
  for (int trial = 0; trial < 200; ++trial) {
    std::array<std::array<std::uint32_t, 2>, count> next{};
    std::string body = "mov.u32 %r0, %t; mov.u32 %r1, 0;";
    for (std::uint32_t k = 0; k < count; ++k) {
      for (std::uint32_t& target : next[k]) target = random() % (count + 1);
      body += fmt::format(
          "B{0}: {{ .reg .b32 x, y; mad.lo.u32 x, %r0, 1664525, {0}; add.u32 %r1, %r1, 1; "
          "mov.u32 %r0, x; setp.gt.u32 %p0, %r1, 40; @%p0 bra B{3}; and.b32 y, x, 65536; "
          "setp.ne.u32 %p1, y, 0; @%p1 bra B{1}; xor.b32 %r0, x, %r1; bra B{2}; }}\n",
          k, next[k][0], next[k][1], count);
    }
    body += fmt::format("B{}: st.global.u32 [%own], %r0;", count);
    const auto walk = [&](std::uint32_t state) {
      for (std::uint32_t at = 0, steps = 1; at != count; ++steps) {
        state = state * 1664525 + at;
        if (steps > 40) break;
        const bool jumps = (state & 65536U) != 0;
        if (!jumps) state ^= steps;
        at = next[at][jumps ? 0 : 1];
      }
      return state;
    };
    ASSERT_THAT((SmallKernel{body, "", 45, 1, trial % 2 == 0 ? 60 : 90}.run()), has_words(45, walk))
        << body;
  }
}

}  // namespace
}  // namespace twinkern::test
