#include "runner/execute/measurement.hpp"

#include <gmock/gmock.h>

#include <deque>
#include <set>

#include "core/timing/placements.hpp"
#include "core/timing/rounds.hpp"
#include "runner/worker/worker_process.hpp"
#include "tests/support/program.hpp"

namespace twinkern::test {
namespace {

/// FakeWorker answers at once. Its clock moves only by `sample_cost_s` for each sample.
struct FakeWorker : SampleSource {
  struct Taken {
    std::string id;
    std::size_t iterations = 0;
  };

  std::size_t warm_up(const CaseSpec& spec) override { return batches.at(spec.id); }
  Sample sample(const CaseSpec& spec, Timer /*timer*/, std::size_t iterations) override {
    if (taken.size() == dies_at_sample) throw WorkerFault("the worker crashed");
    taken.push_back({spec.id, iterations});
    spent[spec.id] += sample_cost_s;
    // Noisy samples are spread over a factor of 100, so that their median never becomes precise.
    const double noise = is_noisy ? static_cast<double>(1 + taken.size() * 37 % 100) : 1;
    return {iterations_s.at(spec.id) * noise};
  }
  bool next_placement() override { return ++placements_asked < room_for_placements; }
  std::optional<std::uint64_t> clock_mhz(const DeviceInfo& /*device*/) override { return 1500; }
  [[nodiscard]] double spent_s(const CaseSpec& spec) const override { return spent.at(spec.id); }
  [[nodiscard]] double now_s() const override {
    return 1000 + sample_cost_s * static_cast<double>(taken.size());
  }

  std::map<std::string, std::size_t> batches;
  std::map<std::string, double> iterations_s;
  double sample_cost_s = 0;
  bool is_noisy = false;
  std::size_t dies_at_sample = SIZE_MAX;
  std::size_t room_for_placements = SIZE_MAX;

  std::vector<Taken> taken;
  std::map<std::string, double> spent;
  std::size_t placements_asked = 0;
};

class MeasuredTogether : public testing::Test {
 protected:
  /// Cases of one variant are twins.
  CaseRun& add(const std::string& variant, const std::string& contender, DeviceKind kind,
               std::size_t batch = 1, double iteration_s = 1e-5) {
    CaseRun& added = cases.emplace_back();
    added.spec.id = added.result.id = variant + '/' + contender;
    added.result.variant = variant;
    added.result.contender = contender;
    added.spec.budget_s = 10;
    added.spec.timeout_s = 1e6;
    added.device.kind = kind;
    added.device.memory_bytes = std::uint64_t{1} << 34U;
    worker.batches[added.spec.id] = batch;
    worker.iterations_s[added.spec.id] = iteration_s;
    return added;
  }

  void add_twins(DeviceKind kind) {
    add("plain", "cuda", kind, 1, 1e-5);
    add("plain", "opencl", kind, 1, 3e-5);
  }

  bool measure() {
    CaseRuns all;
    for (CaseRun& each : cases) all.push_back(&each);
    return measure_together(worker, all, prepare_again);
  }

  [[nodiscard]] const Timing& time_of(std::size_t i) const { return present(cases[i].result.time); }

  FakeWorker worker;
  std::deque<CaseRun> cases;
  std::size_t prepared_again = 0;
  std::function<void(CaseRun&)> prepare_again = [this](CaseRun&) { ++prepared_again; };
};

TEST_F(MeasuredTogether, TwinsTakeTheSmallestOfTheirBatches) {
  add("plain", "a", DeviceKind::cpu, 64);
  add("plain", "b", DeviceKind::cpu, 32);
  add("plain", "c", DeviceKind::cpu, 8);
  add("tuned", "a", DeviceKind::cpu, 100);
  ASSERT_TRUE(measure());
  for (const auto& [id, iterations] : worker.taken)
    EXPECT_EQ(iterations, id == "tuned/a" ? 100U : 8U) << id;
  EXPECT_EQ(time_of(0).batch, 8U);
  EXPECT_EQ(time_of(3).batch, 100U);
}

TEST_F(MeasuredTogether, EachRoundSamplesEveryCaseOnceInAChangingOrder) {
  add_twins(DeviceKind::cpu);
  add("tuned", "cuda", DeviceKind::cpu);
  ASSERT_TRUE(measure());
  ASSERT_EQ(worker.taken.size(), 3 * min_rounds);
  std::set<Strings> orders;
  for (std::size_t i = 0; i < worker.taken.size(); i += 3) {
    const Strings round{worker.taken[i].id, worker.taken[i + 1].id, worker.taken[i + 2].id};
    EXPECT_THAT(round, testing::UnorderedElementsAre("plain/cuda", "plain/opencl", "tuned/cuda"));
    orders.insert(round);
  }
  EXPECT_GT(orders.size(), 1U);
  EXPECT_DOUBLE_EQ(time_of(0).median_s, 1e-5);
  EXPECT_DOUBLE_EQ(time_of(1).median_s, 3e-5);
  EXPECT_EQ(time_of(0).timing_group, time_of(2).timing_group);
  EXPECT_EQ(worker.placements_asked, 0U);
}

TEST_F(MeasuredTogether, SmallCasesOnAGpuArePreparedAndTimedInEveryPlacement) {
  add_twins(DeviceKind::gpu);
  ASSERT_TRUE(measure());
  EXPECT_EQ(prepared_again, 2 * (max_placements - 1));
  EXPECT_EQ(time_of(0).placements_s.size(), max_placements);
  EXPECT_EQ(time_of(1).placements_s.size(), max_placements);
  EXPECT_EQ(time_of(1).clock_low_mhz, 1500U);
}

TEST_F(MeasuredTogether, PlacementsEndWhereTheDeviceHasNoRoom) {
  add_twins(DeviceKind::gpu);
  worker.room_for_placements = 3;
  ASSERT_TRUE(measure());
  EXPECT_EQ(worker.placements_asked, 3U);
  EXPECT_EQ(prepared_again, 2 * 2U);
  EXPECT_EQ(time_of(0).placements_s.size(), 3U);
  EXPECT_NEAR(time_of(0).median_s, 1e-5, 1e-15);
}

TEST_F(MeasuredTogether, OneSlowCaseKeepsAllInOnePlacement) {
  add_twins(DeviceKind::gpu);
  add("slow", "cuda", DeviceKind::gpu, 1, 0.02);
  ASSERT_TRUE(measure());
  EXPECT_EQ(worker.placements_asked, 0U);
  EXPECT_EQ(time_of(0).placements_s.size(), 1U);
}

TEST_F(MeasuredTogether, ACaseThatDiesLeavesNoneWithATime) {
  add_twins(DeviceKind::gpu);
  worker.dies_at_sample = 5 * min_rounds + 1;
  EXPECT_FALSE(measure());
  EXPECT_GT(worker.placements_asked, 0U);
  // The sample that died was the second of its round, so the other case's was the last one taken.
  for (const CaseRun& each : cases) {
    EXPECT_FALSE(each.result.time.has_value());
    EXPECT_EQ(each.live(), each.spec.id == worker.taken.back().id);
  }
}

TEST_F(MeasuredTogether, AWrongAnswerInALaterPlacementLeavesNoneWithATime) {
  add_twins(DeviceKind::gpu);
  prepare_again = [&](CaseRun& each) {
    if (&each == &cases[1]) each.end(Status::failed, "wrong answer");
  };
  EXPECT_FALSE(measure());
  EXPECT_TRUE(cases[0].live());
  for (const CaseRun& each : cases) EXPECT_FALSE(each.result.time.has_value());
}

TEST_F(MeasuredTogether, TheSumOfTheBudgetsEndsNoisyRounds) {
  add_twins(DeviceKind::cpu);
  worker.is_noisy = true;
  worker.sample_cost_s = 0.25;
  ASSERT_TRUE(measure());
  // Forty rounds of 0.5 s use up the two budgets of 10 s, and the next round exceeds them.
  EXPECT_EQ(time_of(0).samples_s.size(), 41U);
}

TEST_F(MeasuredTogether, PlacementsShareTheBudget) {
  add_twins(DeviceKind::gpu);
  worker.is_noisy = true;
  worker.sample_cost_s = 0.03;
  ASSERT_TRUE(measure());
  // Each of ten placements has 2 s, which the 34th round of 0.06 s exceeds.
  EXPECT_EQ(time_of(0).samples_s.size(), 34U);
}

TEST_F(MeasuredTogether, ASpentBudgetStillGivesTheLeastRounds) {
  add_twins(DeviceKind::cpu);
  worker.is_noisy = true;
  worker.sample_cost_s = 100;
  ASSERT_TRUE(measure());
  EXPECT_EQ(time_of(0).samples_s.size(), min_rounds);
}

TEST_F(MeasuredTogether, RoundsEndAtHalfOfACasesTimeout) {
  add_twins(DeviceKind::cpu);
  cases[1].spec.timeout_s = 10;
  worker.is_noisy = true;
  worker.sample_cost_s = 0.25;
  ASSERT_TRUE(measure());
  EXPECT_EQ(time_of(0).samples_s.size(), 21U);
}

}  // namespace
}  // namespace twinkern::test
