#include "core/timing/sampler.hpp"
#include "core/workload/option_values.hpp"
#include "runner/plan/cases.hpp"
#include "runner/plan/contenders.hpp"
#include "runner/plan/memory_partition.hpp"
#include "tests/support/program.hpp"
#include "tests/support/samples.hpp"
#include "workloads/catalogue.hpp"

namespace twinkern::test {
namespace {

using testing::ElementsAre;

TEST(Axes, ReadListsRangesAndSuffixes) {
  EXPECT_THAT(parse_integers({"18, 34,18", "10:30:8"}, 1, 100), ElementsAre(18, 34, 10, 26));
  EXPECT_THAT(parse_integers({"1Ki:64Ki:x4"}, 1, 1 << 20), ElementsAre(1024, 4096, 16384, 65536));
  EXPECT_THAT(parse_integers({"3:9:9223372036854775807"}, 1, 100), ElementsAre(3));
}

class Planning : public testing::Test {
 protected:
  std::vector<CaseRun> plan(const std::string& size) {
    std::vector<CaseRun> case_runs;
    const Request request{"fdtd", "", {{"size", {{size}, "--size"}}}};
    for (const CaseSpec& spec : expand_cases({request}, catalogue, {.is_gpu = true}))
      case_runs.push_back(plan_case_run(spec, catalogue, choice));
    return case_runs;
  }

  static std::vector<std::size_t> timing_groups(std::vector<CaseRun>& case_runs,
                                                double budget_bytes) {
    CaseRuns group;
    for (CaseRun& case_run : case_runs) group.push_back(&case_run);
    std::vector<std::size_t> sizes;
    for (const CaseRuns& timing_group :
         partition_by_memory(group, {1e12, {{"cuda", budget_bytes}, {"opencl", budget_bytes}}}))
      sizes.push_back(timing_group.size());
    return sizes;
  }

  Catalogue catalogue = builtin_catalogue();
  DeviceChoice choice{{{"cuda", sample_card("cuda")}, {"opencl", sample_card("opencl")}}, {}};
};

TEST_F(Planning, IdsAreStable) {
  EXPECT_EQ(plan("18").at(3).spec.id, "fdtd/tuned/opencl/size=18/precision=f64");
}

TEST_F(Planning, TheTwinOfALongSequenceTakesItsTimer) {
  for (auto& [api, device] : choice.devices) device.has_clock = true;
  std::vector<CaseRun> case_runs = plan("18");
  CaseRun& longer = case_runs.at(0);
  CaseRun& twin = case_runs.at(1);
  share_timer({&longer, &twin});
  EXPECT_EQ(twin.timer, Timer::stamps);
  longer.plan.launches = most_gated_launches + 1;
  EXPECT_EQ(resolve_timer(Timer::automatic, longer.plan, longer.device), Timer::events);
  share_timer({&longer, &twin});
  EXPECT_EQ(twin.timer, Timer::events);
}

TEST_F(Planning, ADeviceWithoutF64SkipsItsOwnCases) {
  choice.devices["opencl"].has_f64 = false;
  const auto case_runs = plan("18");
  EXPECT_TRUE(case_runs.at(0).live());
  EXPECT_EQ(case_runs.at(1).result.status, Status::skipped);
  EXPECT_THAT(present(case_runs[1].result.reason), HasSubstr("no f64"));
}

// A field of 1024 x 1024 is 8 MiB. The matched variant has three fields, and tuned has those and
// three more.
TEST_F(Planning, VariantsShareBuffersAndAGroupIsPartitionedToFit) {
  constexpr double field = 8 << 20;
  auto case_runs = plan("1024");
  EXPECT_THAT(timing_groups(case_runs, 12 * field), ElementsAre(4));
  EXPECT_THAT(timing_groups(case_runs, 9 * field), ElementsAre(3, 1));
  EXPECT_THAT(timing_groups(case_runs, 5 * field), ElementsAre(1, 1));
  EXPECT_EQ(case_runs[2].result.reason,
            "needs 48.0 MiB of device memory, and 40.0 MiB can be used");
}

TEST_F(Planning, MetricsAndFlagsFollowFromTheTime) {
  CaseRun case_run = plan("100").at(0);
  Timing time;
  time.median_s = 1e-6;
  time.clock_low_mhz = 1500;
  time.clock_high_mhz = 1980;
  case_run.result.time = time;
  assess(case_run, {240, 1e4, 1e4});
  EXPECT_DOUBLE_EQ(present(case_run.result.metrics).gb_per_s, 480);
  EXPECT_DOUBLE_EQ(present(present(case_run.result.metrics).of_ceiling), 2);
  EXPECT_THAT(case_run.result.flags,
              ElementsAre(Flag::fits_in_cache, Flag::clock_dropped, Flag::above_ceiling));

  case_run = plan("1000").at(0);
  time.median_s = 1e-3;
  time.clock_low_mhz = 1965;
  case_run.result.time = time;
  assess(case_run, {240, 1e4, 1e4});
  EXPECT_THAT(case_run.result.flags, testing::IsEmpty());
}

TEST(DeviceChoice, PairsByUuidAndNotByPosition) {
  Inventory inventory;
  for (const char* api : {"cuda", "opencl"}) {
    for (const char* selector : {"0", "1"}) {
      DeviceInfo& card = inventory.devices.emplace_back(sample_card(api));
      card.selector = selector;
      card.uuid = (card.api == "cuda") == (card.selector == "0") ? "first" : "second";
    }
  }
  EXPECT_EQ(
      choose_devices(inventory, {{"fdtd"}}, backend_contenders()).devices.at("opencl").selector,
      "1");
  const Request second{"fdtd", "", {{"cuda-device", {{"1"}, ""}}}};
  EXPECT_EQ(choose_devices(inventory, {second}, backend_contenders()).devices.at("opencl").selector,
            "0");
}

}  // namespace
}  // namespace twinkern::test
