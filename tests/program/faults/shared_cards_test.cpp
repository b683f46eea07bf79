// In these tests, two contenders have a context each on one fake card, as CUDA and OpenCL do.
#include "tests/support/fake_drivers.hpp"

namespace twinkern::test {
namespace {

class TwoContexts : public OnFakeDrivers {
 protected:
  /// The second contender takes 1.3 times as long as the first, which gives 1.
  [[nodiscard]] ProcessResult run_two(const std::string& variables,
                                      const std::string& options = "--budget 0.01",
                                      int second_gives = 1) const {
    for (const auto& [name, ns, gives] : {std::tuple{"a", 2000, 1}, {"b", 2600, second_gives}}) {
      write_file(path(std::string(name) + ".cu"), fmt::format(R"(
extern "C" __global__ void k(float* y) {{
  asm volatile("// lasts {}");
  asm volatile("// gives {}");
  y[0] = 1;
}})",
                                                              ns, gives));
    }
    write_file(path("two.toml"), R"(
kernel = "k"
threads = [1]
block = [1]
args = [{ name = "y", type = "f32", count = 1, output = true }]
contender = [
  { label = "a", source = "a.cu", device = "0" },
  { label = "b", source = "b.cu", device = "Fake" },
])");
    return on_fakes(variables, "run two.toml --verbose --no-ceilings -o out " + options);
  }

  void expect_right_ratio(const ProcessResult& process) const {
    ASSERT_EQ(process.status, 0) << process.out << process.err;
    const Results all = results();
    EXPECT_NEAR(all.comparisons.at(0).ratio, 1 / 1.3, 0.002);
    EXPECT_EQ(all.comparisons.at(0).verdict, Verdict::faster);
    EXPECT_NEAR(present(all.cases.at(0).time).median_s, 2e-6, 5e-9);
    EXPECT_GE(present(all.cases.at(0).time).placements_s.size(), 3U);
    EXPECT_TRUE(present(all.cases.at(1).verification).passed());
  }

  [[nodiscard]] Timing first_time() const { return present(results().cases.at(0).time); }
};

TEST_F(TwoContexts, WorkOnTheSameMemory) {
  const ProcessResult process = run_two("");
  expect_right_ratio(process);
  EXPECT_TRUE(first_time().shares_memory);
  EXPECT_EQ(first_time().clock_low_mhz, 1429U);
  EXPECT_THAT(process.out, Not(testing::AnyOf(HasSubstr("same memory"), HasSubstr("program"))));
}

TEST_F(TwoContexts, KeepTheirOwnMemoryWhereTheDriverCannotShare) {
  const ProcessResult process = run_two("FAKE_NO_SHARING=1");
  expect_right_ratio(process);
  EXPECT_FALSE(first_time().shares_memory);
  EXPECT_THAT(process.out, HasSubstr("did not work on the same memory: CUDA could not"));
}

TEST_F(TwoContexts, KeepTheirOwnMemoryWhereSharedMemoryIsSlowerOrFaster) {
  for (const auto& [percent, text] : {std::pair{103, "1.03 times"}, {90, "0.90 times"}}) {
    expect_right_ratio(run_two(fmt::format("FAKE_SHARED_PERCENT={}", percent)));
    EXPECT_THAT(present(first_time().own_memory_reason), HasSubstr(text));
  }
}

TEST_F(TwoContexts, AFaultThatOnlySharedMemoryCausesFailsNoCase) {
  for (const auto& [variable, text] : {std::pair{"FAKE_SHARED_STATUS=1", "could not launch"},
                                       {"FAKE_SHARED_ERROR=1", "wrong answer"}}) {
    expect_right_ratio(run_two(variable));
    EXPECT_THAT(present(first_time().own_memory_reason), HasSubstr(text));
  }
}

TEST_F(TwoContexts, KeepTheirOwnMemoryUnderATimerThatSeesTheHost) {
  ASSERT_EQ(run_two("", "--budget 0.01 --timer events").status, 0);
  EXPECT_THAT(present(first_time().own_memory_reason), HasSubstr("what a launch costs the host"));
}

TEST_F(TwoContexts, TakeTurnsOnAnExclusiveCard) {
  for (const char* options : {"", "--cold --timer events"}) {
    const ProcessResult process =
        run_two("FAKE_EXCLUSIVE=1", std::string("--budget 0.01 ") + options);
    ASSERT_EQ(process.status, 0) << process.out << process.err;
    EXPECT_NEAR(results().comparisons.at(0).ratio, 1 / 1.3, 0.01) << options;
    EXPECT_TRUE(present(results().cases.at(0).device).exclusive);
    EXPECT_TRUE(present(results().cases.at(1).verification).passed());
  }
}

// Before two answers are called different, both sides are run again, in turn.
TEST_F(TwoContexts, AWrongAnswerFailsAlikeOnAnExclusiveCard) {
  EXPECT_EQ(run_two("", "--budget 0.01", 2).status, 1);
  const std::string reason = present(results().cases.at(1).reason);
  EXPECT_THAT(reason, HasSubstr("wrong answer"));
  EXPECT_EQ(run_two("FAKE_EXCLUSIVE=1", "--budget 0.01", 2).status, 1);
  for (const CaseResult& result : results().cases) EXPECT_EQ(result.status, Status::failed);
  EXPECT_EQ(results().cases.at(1).reason, reason);
}

TEST_F(TwoContexts, AProgramThatStopsIsNamedAndSpoilsNothing) {
  const ProcessResult process = run_two("FAKE_BUSY_WATCHES=40");
  expect_right_ratio(process);
  EXPECT_THAT(first_time().other_programs, testing::ElementsAre("train (process 4000002)"));
  EXPECT_GT(first_time().discarded, 0U);
  EXPECT_THAT(process.out, HasSubstr("Another program used the card meanwhile: train"));
}

TEST_F(TwoContexts, AProgramThatNeverStopsHasTheTimesWithheldUntilAResume) {
  const ProcessResult process = run_two("FAKE_BUSY_WATCHES=2000000000");
  EXPECT_EQ(process.status, 3) << process.err;
  for (const CaseResult& result : results().cases) {
    EXPECT_TRUE(result.time_withheld && !result.time);
    EXPECT_TRUE(present(result.verification).passed());
    EXPECT_THAT(present(result.reason), HasSubstr("train (process 4000002)"));
  }
  EXPECT_THAT(process.out, HasSubstr("its time is withheld"));
  ASSERT_EQ(run("cp -r out busy").status, 0);
  expect_right_ratio(run_two("", "--budget 0.01 --resume"));
  EXPECT_EQ(run("twinkern compare out busy").status, 3);
}

TEST_F(TwoContexts, AnotherClientOfMpsHasTheTimesWithheld) {
  expect_right_ratio(run_two("FAKE_MPS_CLIENTS=1"));
  EXPECT_EQ(run_two("FAKE_MPS_CLIENTS=2").status, 3);
  EXPECT_THAT(present(results().cases.at(0).reason), HasSubstr("train (process 4000002)"));
}

TEST_F(TwoContexts, TheClockIsKnownThoughTheStampsRunOnDifferentMultiprocessors) {
  expect_right_ratio(run_two("FAKE_STAMPS_MOVE=1"));
  EXPECT_EQ(first_time().clock_low_mhz, 1429U);
}

TEST_F(TwoContexts, ASearchOnABusyCardPicksNoSetting) {
  write_file(path("k.toml"), replace_all(read_file(path("k.toml")), "block = [1]", ""));
  const ProcessResult process =
      on_fakes("FAKE_BUSY_WATCHES=2000000000", "tune k.toml --api cuda --block 32,64 -o out");
  EXPECT_EQ(process.status, 3) << process.out << process.err;
  const Tuning tuning = results().tunings.at(0);
  EXPECT_EQ(tuning.best, tuning.start);
  EXPECT_THAT(present(tuning.tried.back().reason), HasSubstr("another program"));
}

TEST_F(TwoContexts, ABusyCardGetsNoCeilings) {
  const ProcessResult process =
      on_fakes("FAKE_BUSY_WATCHES=10", "run k.toml --api cuda --budget 0.01 -o out");
  EXPECT_THAT(process.err, HasSubstr("were not measured: another program"));
  EXPECT_EQ(results().machine.ceilings.at("cuda").copy_gb_per_s, 0);
}

}  // namespace
}  // namespace twinkern::test
