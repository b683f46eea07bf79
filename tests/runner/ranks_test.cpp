// The tests here cover cutting a grid, assigning devices to ranks, the scaling model, and their
// tables.
#include "core/analysis/projection.hpp"
#include "report/document/csv.hpp"
#include "report/report.hpp"
#include "runner/plan/device_choice.hpp"
#include "tests/support/program.hpp"
#include "tests/support/samples.hpp"
#include "tests/support/setups.hpp"
#include "workloads/stencil/layout.hpp"

namespace twinkern::test {
namespace {

using testing::ContainsRegex;
using testing::ElementsAre;

TEST(Cuts, HaveTheLeastAreaAndARowForEachRank) {
  EXPECT_EQ(best_cut({8, 512, 512}, 2), (Cut{1, 2}));
  EXPECT_EQ(best_cut({8, 512, 512}, 4), (Cut{2, 2}));
  EXPECT_EQ(best_cut({8, 1000, 10}, 4), (Cut{4, 1}));
  EXPECT_EQ(best_cut({8, 3, 2}, 6), (Cut{3, 2}));
  EXPECT_EQ(best_cut({8, 3, 3}, 5), std::nullopt);
  EXPECT_EQ(square_cut(4096), (Cut{64, 64}));
  EXPECT_EQ(square_cut(12), (Cut{3, 4}));
  EXPECT_THAT((std::vector{share_of(11, 3, 0), share_of(11, 3, 1), share_of(11, 3, 2)}),
              ElementsAre(Range{0, 4}, Range{4, 8}, Range{8, 11}));
}

TEST(Cuts, LeaveNoRankTheWholeGrid) {
  const Catalogue catalogue = builtin_catalogue();
  const auto bytes = [&](std::int64_t ranks) {
    const Plan plan = find_workload(catalogue, "phasefield")
                          .plan(setup_of("phasefield", "tuned", {{"size", 512}, {"ranks", ranks}}));
    return plan.buffer_bytes() + plan.host_bytes;
  };
  EXPECT_LT(bytes(4), 0.33 * bytes(1));
  EXPECT_LT(bytes(64), 0.05 * bytes(1));
}

TEST(Layouts, GiveTheHostTheSlabsOfTheirMethod) {
  // The middle one of nine ranks has 10 rows in y and 20 in z.
  struct Middle : Ranks {
    [[nodiscard]] RankPlace rank_place() const override { return {4, 0, 4, 9}; }
    [[nodiscard]] int count() const override { return 9; }
    void exchange(const std::vector<Message>& /*out*/,
                  const std::vector<Message>& /*in*/) override {}
    void gather_bytes(std::span<const std::byte> /*own*/, std::span<std::byte> /*all*/) override {}
  } middle;
  const auto layout_of = [&](const std::string& overlap, bool has_edges) {
    twinkern::Setup setup =
        setup_of("diffusion", "tuned", {{"ny", 30}, {"nz", 60}, {"ranks", 9}, {"ranks_y", 3}},
                 {{"overlap", overlap}});
    setup.context.ranks = &middle;
    return stencil::Layout(stencil::Part(setup), has_edges);
  };
  EXPECT_EQ(layout_of("gpu-only", true).host_rows.size(), 0U);
  EXPECT_EQ(layout_of("hybrid-yz", true).host_rows.size(), 200U - 8 * 18);
  EXPECT_EQ(layout_of("hybrid-y", true).host_rows.size(), 2U * 20);
  EXPECT_EQ(layout_of("hybrid-y", true).from_early.size(), 2 * 8);
  EXPECT_EQ(layout_of("gpu-only", true).links.size(), 8U);
  EXPECT_EQ(layout_of("gpu-only", false).links.size(), 4U);
}

DeviceInfo card(const std::string& api, int selector, const std::string& uuid) {
  DeviceInfo device = sample_card(api);
  device.selector = std::to_string(selector);
  device.uuid = uuid;
  return device;
}

TEST(RankDevices, AreDealtOutAlikeInBothApisAndSharedWhereTooFew) {
  Inventory node{{card("cuda", 0, "a"), card("cuda", 1, "b"), card("cuda", 2, "display"),
                  card("opencl", 0, "b"), card("opencl", 1, "a")},
                 {},
                 {}};
  node.devices[2].name = "another kind";
  const auto deal = [&](const DeviceInfo& rank_0_device, int first_rank, int count) {
    std::string dealt;
    for (int i = 0; i < count; ++i) {
      const RankDevice own =
          device_of_rank(node, rank_0_device, {first_rank + i, first_rank, i, count});
      dealt += own.device.uuid + std::to_string(own.sharers);
    }
    return dealt;
  };
  EXPECT_EQ(deal(node.devices[0], 0, 2), "a1b1");
  EXPECT_EQ(deal(node.devices[4], 0, 2), "a1b1");
  EXPECT_EQ(deal(node.devices[1], 0, 2), "b1a1");
  EXPECT_EQ(deal(node.devices[1], 8, 2), "a1b1");
  EXPECT_EQ(deal(node.devices[0], 0, 3), "a2b2a2");
  EXPECT_THROW(device_of_rank({}, node.devices[0], {1, 1, 0, 1}), Unsupported);
}

/// A cell takes 1 ns on the device and 10 ns on the host. A byte takes 0.1 ns on the bus and 0.2 ns
/// in the network.
Breakdown round_costs(std::uint64_t devices) {
  return {.grid = {100, 200, 200},
          .ranks_y = 2,
          .ranks_z = 2,
          .devices = devices,
          .cell_bytes = 10,
          .compute_s = 5e-4,
          .copies_s = 1e-4,
          .exchange_s = 3e-4,
          .waiting_s = 1e-4,
          .device = {1e6, 1e-3},
          .host = {1e4, 1e-4},
          .copies = {1e6, 1e-4},
          .exchange = {1e6, 2.05e-4, 5e-6}};
}

TEST(Projections, AddWhatFollowsAndHideWhatOverlaps) {
  const auto us = [](Overlap overlap, std::uint64_t side) {
    return 1e6 * present(projected_step_s(round_costs(4), overlap, {100, 64 * side, 64 * side},
                                          {64, 64}));
  };
  // A row takes 0.1 us on the device or the bus, 1 us on the host and 0.2 us in the network. Of 100
  // x 100 rows, 396 lie on a face and 400 are sent.
  EXPECT_NEAR(us(Overlap::gpu_only, 100), 1000 + 39.6 + 85 + 40, 1e-6);
  EXPECT_NEAR(us(Overlap::hybrid_yz, 100), 960.4 + 39.2, 1e-6);
  EXPECT_NEAR(us(Overlap::hybrid_y, 100), 980 + 19.6, 1e-6);
  // With 10 x 10 rows, the host is slower than the device.
  EXPECT_NEAR(us(Overlap::hybrid_yz, 10), 36 + 13 + 3.6 + 3.2, 1e-6);
  EXPECT_NEAR(us(Overlap::hybrid_y, 10), 20 + 13 + 3.6 + 1.6, 1e-6);

  Breakdown no_host = round_costs(4);
  no_host.host = {};
  EXPECT_EQ(projected_step_s(no_host, Overlap::hybrid_y, {8, 8, 8}, {2, 2}), std::nullopt);
}

Results scaling(std::uint64_t devices) {
  std::vector<CaseResult> cases;
  for (const auto& [ranks, time_s] : {std::pair{1, 4e-3}, {4, 1.25e-3}}) {
    CaseResult& result = cases.emplace_back(sample_case("cuda", "tuned", 200, time_s));
    result.id += std::to_string(ranks);
    result.group += std::to_string(ranks);
    result.params["ranks"] = ranks;
    result.params["overlap"] = "gpu-only";
    if (result.time) result.time->wall_s = time_s;
    if (ranks > 1) result.breakdown = round_costs(devices);
  }
  return sample_results(cases);
}

TEST(RankReports, GiveASpeedUpOnlyWhereEachRankHasItsDevice) {
  const std::string own = report_results(scaling(4), {});
  EXPECT_THAT(own, ContainsRegex("4 +gpu-only +2x2 +4 +1.250 ms +50% +10% +30% +10% +3.20 +80%"));
  EXPECT_THAT(own, Not(HasSubstr("no scaling measurement")));
  const std::string shared = report_results(scaling(1), {});
  EXPECT_THAT(shared, ContainsRegex("1 shared +1.250 ms +50% +10% +30% +10%\n"));
  EXPECT_THAT(shared, HasSubstr("no scaling measurement"));
}

TEST(RankReports, LabelTheProjectionAndReach4096) {
  const std::string text = report_results(scaling(4), {});
  EXPECT_THAT(text, ContainsRegex("PROJECTION of strong scaling[^\n]*\n+Not measured"));
  // A rank's 4 x 4 rows take 1.6 us. Of the rows, 12 are copied out, and 16 are sent and copied in.
  EXPECT_THAT(text, ContainsRegex("4,096 +100x200x200 +12.60 us +8%"));
}

TEST(RankReports, TheBreakdownIsInTheCsvAndSurvivesTheResultFile) {
  const Results stored = results_from_json(results_to_json(scaling(4)), "results.json");
  EXPECT_EQ(report_results(stored, {}), report_results(scaling(4), {}));
  const std::string csv = results_to_csv(stored);
  EXPECT_THAT(csv, HasSubstr(",compute_s,copies_s,devices,exchange_s,nodes,waiting_s,contender\n"));
  EXPECT_THAT(csv, HasSubstr(",0.0005,0.0001,4,0.0003,1,0.0001,cuda\n"));
}

}  // namespace
}  // namespace twinkern::test
