#include "core/workload/option_values.hpp"
#include "runner/plan/cases.hpp"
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
  std::vector<Trial> plan(const std::string& size) {
    std::vector<Trial> trials;
    const Request request{"fdtd", "", {{"size", {{size}, "--size"}}}};
    for (const CaseSpec& spec : expand_cases({request}, catalogue, true))
      trials.push_back(plan_trial(spec, catalogue, choice));
    return trials;
  }

  static std::vector<std::size_t> sittings(std::vector<Trial>& trials, double room_bytes) {
    Trials group;
    for (Trial& trial : trials) group.push_back(&trial);
    std::vector<std::size_t> sizes;
    for (const Trials& sitting :
         seat_trials(group, {1e12, {{"cuda", room_bytes}, {"opencl", room_bytes}}}))
      sizes.push_back(sitting.size());
    return sizes;
  }

  Catalogue catalogue = builtin_catalogue();
  DeviceChoice choice{{{"cuda", sample_card("cuda")}, {"opencl", sample_card("opencl")}}, {}};
};

TEST_F(Planning, IdsAreStable) {
  EXPECT_EQ(plan("18").at(3).spec.id, "fdtd/tuned/opencl/size=18/precision=f64");
}

TEST_F(Planning, ADeviceWithoutF64SkipsItsOwnCases) {
  choice.devices["opencl"].has_f64 = false;
  const auto trials = plan("18");
  EXPECT_TRUE(trials.at(0).live());
  EXPECT_EQ(trials.at(1).result.status, Status::skipped);
  EXPECT_THAT(present(trials[1].result.reason), HasSubstr("no f64"));
}

// A field of 1024 x 1024 is 8 MiB. matched has three, and tuned those and three more.
TEST_F(Planning, VariantsShareBuffersAndAGroupIsSplitToFit) {
  constexpr double field = 8 << 20;
  auto trials = plan("1024");
  EXPECT_THAT(sittings(trials, 12 * field), ElementsAre(4));
  EXPECT_THAT(sittings(trials, 9 * field), ElementsAre(3, 1));
  EXPECT_THAT(sittings(trials, 5 * field), ElementsAre(1, 1));
  EXPECT_EQ(trials[2].result.reason, "needs 48.0 MiB of device memory, and 40.0 MiB can be used");
}

TEST_F(Planning, MetricsAndFlagsFollowFromTheTime) {
  Trial trial = plan("100").at(0);
  Timing time;
  time.median_s = 1e-6;
  time.clock_low_mhz = 1500;
  time.clock_high_mhz = 1980;
  trial.result.time = time;
  assess(trial, {240, 1e4, 1e4});
  EXPECT_DOUBLE_EQ(present(trial.result.metrics).gb_per_s, 480);
  EXPECT_DOUBLE_EQ(present(present(trial.result.metrics).of_ceiling), 2);
  EXPECT_THAT(trial.result.flags,
              ElementsAre(Flag::fits_in_cache, Flag::clock_dropped, Flag::above_ceiling));

  trial = plan("1000").at(0);
  time.median_s = 1e-3;
  time.clock_low_mhz = 1965;
  trial.result.time = time;
  assess(trial, {240, 1e4, 1e4});
  EXPECT_THAT(trial.result.flags, testing::IsEmpty());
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
  EXPECT_EQ(choose_devices(inventory, {{"fdtd"}}).devices.at("opencl").selector, "1");
  const Request second{"fdtd", "", {{"cuda-device", {{"1"}, ""}}}};
  EXPECT_EQ(choose_devices(inventory, {second}).devices.at("opencl").selector, "0");
}

}  // namespace
}  // namespace twinkern::test
