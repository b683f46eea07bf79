#include "core/sampler.hpp"

#include <thread>

#include "core/host.hpp"
#include "tests/support/devices.hpp"

namespace twinkern::test {
namespace {

struct Dozing : Instance {
  void reset() override {}
  void iterate() override {
    ++passes;
    std::this_thread::sleep_for(std::chrono::milliseconds(4));
  }
  std::optional<Check> verify() override { return std::nullopt; }

  int passes = 0;
};

using Sampling = OnDevice;
INSTANTIATE_TEST_SUITE_P(Cpu, Sampling, testing::Values("cuda_emulator"), name_by_parameter);

TEST_P(Sampling, AFusedPassIsSharedAmongItsSteps) {
  Instruments instruments(*device);
  Dozing instance;
  Plan plan;
  plan.fused = 4;
  Sampler sampler(instruments, instance, plan, false);
  const Stopwatch watch;
  const double step_s = sampler.sample(Timer::wall, 7).iteration_s;
  EXPECT_LE(8 * step_s, watch.elapsed_s());
  EXPECT_GE(step_s, 1e-3);
  EXPECT_EQ(instance.passes, 3) << "one leads in, and two hold seven steps";
  EXPECT_EQ(sampler.warm_up() % 4, 0U);
}

}  // namespace
}  // namespace twinkern::test
