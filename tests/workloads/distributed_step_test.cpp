// These tests run distributed steps with threads in place of MPI ranks, on a device that reorders
// the work of its two queues.
#include "tests/support/deferring.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/program.hpp"
#include "tests/support/setups.hpp"
#include "tests/support/thread_ranks.hpp"
#include "workloads/stencil/reference.hpp"
#include "workloads/stencil/solver.hpp"

namespace twinkern::test {
namespace {

struct Division {
  std::string workload;
  std::string overlap;
  Cut cut{2, 2};
  Cut rows{9, 8};  ///< The grid has rows.y by rows.z rows.
  Laziness lazy{};
  bool drops_edges = false;
};

struct Outcome {
  double error = 0;  ///< This is the largest error of any rank, against the undivided grid.
  /// This counts all ranks' exchanges that began with a stencil kernel queued.
  int overlapped = 0;
};

constexpr int steps = 7;

class DistributedSteps : public OnDevice {
 protected:
  Outcome run(const Division& division) {
    Outcome outcome;
    ThreadRanks::run(static_cast<int>(division.cut.y * division.cut.z),
                     [&](ThreadRanks& ranks) { run_rank(division, ranks, outcome); });
    return outcome;
  }

 private:
  void run_rank(const Division& division, ThreadRanks& ranks, Outcome& outcome) {
    twinkern::Setup setup = setup_of(division.workload, "tuned",
                                     {{"nx", 5},
                                      {"ny", division.rows.y},
                                      {"nz", division.rows.z},
                                      {"ranks", ranks.count()},
                                      {"ranks_y", division.cut.y}},
                                     {{"overlap", division.overlap}});
    setup.precision = Precision::f64;
    setup.block = {4, 2, 1};
    setup.context.ranks = &ranks;
    const stencil::Model model =
        (division.workload == "diffusion" ? stencil::diffusion_model
                                          : stencil::phasefield_model)(setup);
    const stencil::Start start = [&](const stencil::Point& cell) {
      const auto number = static_cast<double>(cell[0] + 7 * cell[1] + 131 * cell[2]);
      return model.rough_start(cell, {std::sin(number * number), std::cos(3 * number)});
    };

    const Loaded loaded(*device, stencil::plan_of(model, setup));
    Deferring deferring(*loaded.module, division.lazy);
    ranks.before_exchange = [&] {
      outcome.overlapped += deferring.in_flight(model.name + "_step") > 0 ? 1 : 0;
    };
    stencil::Model used = model;
    used.has_edges = model.has_edges && !division.drops_edges;
    stencil::Solver solver(used, setup, deferring, loaded.buffers);
    solver.load(start);
    for (int step = 0; step < steps; ++step) solver.pass();
    deferring.finish();

    const stencil::Part& part = solver.part();
    const std::vector<double> expected = reference_rows(model, part, start, steps, part.owned);
    const std::vector<double> values = solver.read(part.owned.z);
    for (std::size_t i = 0; i < expected.size(); ++i) {
      const double error = std::abs(values.at(i) - expected[i]);
      outcome.error = std::isnan(error) ? HUGE_VAL : std::max(outcome.error, error);
    }
  }
};
INSTANTIATE_TEST_SUITE_P(Cpu, DistributedSteps, testing::Values("cuda_emulator"),
                         name_by_parameter);

TEST_P(DistributedSteps, AreRightForEveryCutDownToOneRowARank) {
  const std::vector<std::pair<Cut, Cut>> shapes{
      {{2, 1}, {7, 3}}, {{1, 3}, {2, 10}}, {{3, 3}, {11, 13}}, {{3, 3}, {3, 3}},
      {{3, 4}, {7, 6}}, {{4, 1}, {9, 1}},  {{2, 3}, {3, 8}}};
  for (const char* workload : {"diffusion", "phasefield"}) {
    for (const std::string& overlap : enum_names(Overlap())) {
      for (const auto& [cut, rows] : shapes) {
        EXPECT_LT(run({workload, overlap, cut, rows}).error, 1e-13)
            << workload << ' ' << overlap << ' ' << cut.y << 'x' << cut.z << ' ' << rows.y;
      }
    }
  }
}

TEST_P(DistributedSteps, AreRightWhicheverQueueRunsLate) {
  for (const std::string& overlap : enum_names(Overlap())) {
    for (const Laziness lazy : {Laziness{true, false}, {false, true}, {true, true}}) {
      EXPECT_LT(run({"phasefield", overlap, {3, 3}, {13, 14}, lazy}).error, 1e-13)
          << overlap << ' ' << lazy.kernels << lazy.copies;
    }
  }
}

TEST_P(DistributedSteps, TheHybridsExchangeWhileTheInteriorIsComputed) {
  const auto overlapped = [&](const std::string& overlap) {
    return run({.workload = "phasefield", .overlap = overlap, .lazy = {true, true}}).overlapped;
  };
  EXPECT_EQ(overlapped("gpu-only"), 0);
  EXPECT_EQ(overlapped("hybrid-yz"), 4 * steps);
  EXPECT_EQ(overlapped("hybrid-y"), 4 * steps);
}

TEST_P(DistributedSteps, NineteenPointsNeedTheirEdgeHalos) {
  EXPECT_GT(run({.workload = "phasefield", .overlap = "gpu-only", .drops_edges = true}).error,
            1e-6);
}

}  // namespace
}  // namespace twinkern::test
