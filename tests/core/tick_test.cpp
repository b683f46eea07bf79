#include <cmath>

#include "core/timing/measuring_kernels.hpp"
#include "core/util/embedded.hpp"
#include "tests/support/devices.hpp"

namespace twinkern::test {
namespace {

using MeasuringTick = OnDevice;

TEST_P(MeasuringTick, ItIsTheStepThatNvidiaGivesForTheCard) {
  // The tick is 32 ns from Hopper on. On earlier cards it is about 1 us, unless a profiler is
  // attached.
  const double most_ns = device->info().architecture >= 90 ? 64 : 1024;
  const double tick_ns = MeasuringKernels(*device).tick_s(Timer::events) * 1e9;
  RecordProperty("tick_ns", static_cast<int>(std::lround(tick_ns)));
  EXPECT_GT(tick_ns, 31);
  EXPECT_LT(tick_ns, most_ns + 1);
  if (device->info().api != "cuda") return;
  const auto plain = device->load({embedded_file("kernels_cuda/clock.ptx"), true, "", {}});
  const auto out = holding(std::vector<std::uint64_t>{0});
  plain->bind({.kernel = "tk_tick", .arguments = {out.get()}})->enqueue();
  EXPECT_NEAR(static_cast<double>(out->read<std::uint64_t>(1)[0]), tick_ns, 33);
}

INSTANTIATE_TEST_SUITE_P(Gpu, MeasuringTick, testing::Values("cuda_gpu", "opencl_gpu"),
                         name_by_parameter);

}  // namespace
}  // namespace twinkern::test
