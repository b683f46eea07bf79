#pragma once

#include <gmock/gmock.h>

#include <deque>
#include <random>

#include "core/timing/placements.hpp"
#include "runner/execute/measurement.hpp"
#include "runner/worker/worker_process.hpp"
#include "tests/support/program.hpp"

namespace twinkern::test {

/// FakeWorker answers at once. Its clock moves only by what its work is said to cost.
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
    const double mhz = clock_mhz();
    const double took_s = iterations_s.at(spec.id) * noise * luck_of(spec.contender) * 2000 / mhz +
                          lost_in(sample_cost_s);
    heat_s += sample_cost_s;
    return {.iteration_s = took_s, .clock_mhz = mhz, .timed_s = took_s};
  }
  void place(const Placement& placement) override {
    is_sharing = !placement.sharing.empty();
    if (!placement.has_new_contexts) return;
    ++placements;
    lucks.clear();
    time_s += placement_cost_s;
  }
  std::optional<std::string> make_ready(const CaseSpec& /*spec*/, Timer /*timer*/) override {
    return std::nullopt;
  }
  Watch watch(const DeviceInfo& /*device*/, double seconds) override {
    return {seconds, lost_in(seconds)};
  }
  bool is_bus_busy(const DeviceInfo& /*device*/) override { return has_busy_bus; }
  Strings other_programs(const DeviceInfo& /*device*/) override { return names; }
  void rest(double seconds) override {
    time_s += seconds;
    heat_s = std::max(heat_s - seconds, 0.0);
  }
  [[nodiscard]] double spent_s(const CaseSpec& spec) const override {
    return spent.contains(spec.id) ? spent.at(spec.id) : 0;
  }
  [[nodiscard]] double now_s() const override { return time_s; }

  double luck_of(const std::string& contender) {
    std::lognormal_distribution<double> luck(0, luck_deviation);
    return luck_deviation == 0 ? 1 : lucks.try_emplace(contender, luck(generator)).first->second;
  }
  /// Lets the time pass, and gives how much another program adds to it.
  double lost_in(double seconds) {
    const double lost_s = intruder(time_s, time_s + seconds);
    time_s += seconds + lost_s;
    return lost_s;
  }

  std::map<std::string, std::size_t> batches;
  std::map<std::string, double> iterations_s;
  double sample_cost_s = 0;
  double placement_cost_s = 0;
  bool is_noisy = false;
  bool has_busy_bus = false;
  double luck_deviation = 0;
  std::size_t dies_at_sample = SIZE_MAX;
  std::function<double()> clock_mhz = [] { return 2000; };
  std::function<double(double, double)> intruder = [](double, double) { return 0; };
  Strings names;

  std::vector<Taken> taken;
  std::map<std::string, double> spent;
  std::size_t placements = 0;
  bool is_sharing = false;
  std::map<std::string, double> lucks;
  std::mt19937_64 generator;
  double time_s = 0;
  double heat_s = 0;
};

class MeasuredTogether : public testing::Test {
 protected:
  /// Cases of one variant are twins.
  CaseRun& add(const std::string& variant, const std::string& contender, DeviceKind kind,
               std::size_t batch = 1, double iteration_s = 1e-5) {
    CaseRun& added = cases.emplace_back();
    added.spec.id = added.result.id = variant + '/' + contender;
    added.result.variant = variant;
    added.spec.contender = added.result.contender = contender;
    added.spec.budget_s = 10;
    added.spec.timeout_s = 1e6;
    added.device.kind = kind;
    added.device.has_clock = kind == DeviceKind::gpu;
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
    return measure_together(worker, all, steps);
  }

  [[nodiscard]] const Timing& time_of(std::size_t i) const { return present(cases[i].result.time); }

  [[nodiscard]] Estimate ratio() const { return timing_ratio(time_of(0), time_of(1)); }

  /// The contexts have the luck, and the cost, that an H200's have for a small grid.
  void add_lucky_twins(double true_ratio, double budget_s) {
    cases.clear();
    worker.spent.clear();
    add("plain", "cuda", DeviceKind::gpu, 1, 1e-5 * true_ratio).spec.budget_s = budget_s / 2;
    add("plain", "opencl", DeviceKind::gpu, 1, 1e-5).spec.budget_s = budget_s / 2;
    worker.luck_deviation = 0.034;
    worker.placement_cost_s = 0.16;
    worker.sample_cost_s = 0.004;
  }

  void add_twins_on_one_card() {
    cases.clear();
    for (const char* api : {"cuda", "opencl"}) {
      CaseRun& added = add("plain", api, DeviceKind::gpu);
      added.timer = Timer::stamps;
      added.device.api = api;
      added.device.uuid = "one card";
    }
  }

  /// Each sample is one iteration of 2 ms or 3 ms.
  void add_long_twins() {
    add("plain", "cuda", DeviceKind::gpu, 1, 2e-3);
    add("plain", "opencl", DeviceKind::gpu, 1, 3e-3);
    worker.sample_cost_s = 0.004;
  }

  void expect_true_times() const {
    EXPECT_THAT(time_of(0).placements_s, testing::Each(testing::DoubleEq(2e-3)));
    EXPECT_THAT(time_of(1).placements_s, testing::Each(testing::DoubleEq(3e-3)));
  }

  FakeWorker worker;
  std::deque<CaseRun> cases;
  std::size_t verified_again = 0;
  PlacementSteps steps{[this](CaseRun&) { ++verified_again; }};
};

}  // namespace twinkern::test
