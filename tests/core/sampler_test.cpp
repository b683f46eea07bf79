#include "core/timing/sampler.hpp"

#include <thread>
#include <utility>

#include "core/system/host.hpp"
#include "tests/support/devices.hpp"

namespace twinkern::test {
namespace {

struct SleepingInstance : Instance {
  void reset() override {}
  void iterate() override {
    ++passes;
    std::this_thread::sleep_for(std::chrono::milliseconds(4));
  }
  std::optional<Verification> verify() override { return std::nullopt; }

  int passes = 0;
};

/// An iteration takes 3 us, between stamps that cost 2 us. With `is_shared`, every second pair of
/// stamps without work between them is interrupted.
struct SharedCard : MeasuringKernels, Instance {
  using MeasuringKernels::MeasuringKernels;
  void reset() override {}
  void iterate() override { ++iterations; }
  std::optional<Verification> verify() override { return std::nullopt; }
  Gated time_gated(double /*hold_s*/, const std::function<void()>& /*lead_in*/,
                   const std::function<void()>& work) override {
    iterations = 0;
    work();
    const bool is_interrupted = iterations == 0 && is_shared && bare_pairs++ % 2 == 0;
    return {0, 2e-6 + iterations * 3e-6 + (is_interrupted ? 2e-3 : 0)};
  }

  int iterations = 0;
  int bare_pairs = 0;
  bool is_shared = false;
};

using Sampling = OnDevice;
INSTANTIATE_TEST_SUITE_P(Cpu, Sampling, testing::Values("cuda_emulator"), name_by_parameter);

TEST_P(Sampling, AFusedPassIsSharedAmongItsSteps) {
  MeasuringKernels measuring_kernels(*device);
  SleepingInstance instance;
  Plan plan;
  plan.fused = 4;
  Sampler sampler(measuring_kernels, instance, plan, false);
  const Stopwatch watch;
  const double step_s = sampler.sample(Timer::wall, 7).iteration_s;
  EXPECT_LE(8 * step_s, watch.elapsed_s());
  EXPECT_GE(step_s, 1e-3);
  EXPECT_EQ(instance.passes, 3) << "one leads in, and two hold seven steps";
  EXPECT_EQ(sampler.warm_up() % 4, 0U);
}

TEST_P(Sampling, ACaseThatChangesItsInputsNeverMeetsChangedOnesInANewContext) {
  struct InPlace : Instance {
    void reset() override { is_fresh = true; }
    void iterate() override { stale_runs += std::exchange(is_fresh, false) ? 0 : 1; }
    std::optional<Verification> verify() override { return std::nullopt; }
    [[nodiscard]] bool consumes_input() const override { return true; }

    bool is_fresh = false;
    int stale_runs = 0;
  } instance;
  MeasuringKernels measuring_kernels(*device);
  Sampler sampler(measuring_kernels, instance, {}, false);
  sampler.move_to(measuring_kernels, instance);
  sampler.sample(Timer::wall, 1);
  EXPECT_EQ(instance.stale_runs, 0);
}

TEST_P(Sampling, ACaseThatChangesItsInputsIsTimedOnItsOwnDataInTheCache) {
  struct Logging : Instance {
    void reset() override { calls += 'r'; }
    void iterate() override { calls += 'i'; }
    std::optional<Verification> verify() override { return std::nullopt; }

    std::string calls;
  };
  MeasuringKernels measuring_kernels(*device);
  for (const auto& [bytes, calls] : {std::pair(1e3, "riri"), std::pair(1e12, "ri")}) {
    Logging instance;
    Sampler(measuring_kernels, instance,
            {.program = {}, .buffers = {{"x", bytes}}, .consumes_input = true}, false)
        .sample(Timer::wall, 1);
    EXPECT_EQ(instance.calls, calls);
  }
}

TEST_P(Sampling, AnInterruptionOfBareStampsIsNotTakenOffTheTime) {
  SharedCard card(*device);
  Plan plan;
  plan.consumes_input = true;
  Sampler sampler(card, card, plan, false);
  EXPECT_EQ(sampler.sample(Timer::stamps, 1).discarded, 0U);
  card.is_shared = true;
  const Sample sample = sampler.sample(Timer::stamps, 1);
  EXPECT_NEAR(sample.iteration_s, 3e-6, 1e-12);
  EXPECT_GT(sample.discarded, 0U);
}

}  // namespace
}  // namespace twinkern::test
