#include <limits>
#include <thread>

#include "core/timing/measuring_kernels.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/program.hpp"

namespace twinkern::test {
namespace {

using Gate = OnDevice;

TEST_P(Gate, StampsEncloseAKernelOfKnownLength) {
  MeasuringKernels measuring_kernels(*device);
  const auto wait = measuring_kernels.module().bind(
      {.kernel = "tk_gate", .arguments = {scalar(std::uint64_t{3000000})}});
  EXPECT_GE(
      present(measuring_kernels.time_gated(0.4, [] {}, [&] { wait->enqueue(); }).work_s), 3e-3);
}

// The enclosed kernel waits 3 ms by the device's clock, so the bound asserts no speed. It is
// exceeded if the stamps include the gate's hold, or the host's pause because the gate did not
// hold, or if the kernel ignores the clock and waits out its limit of 3 million turns.
TEST_P(Gate, StampsEncloseNeitherTheHoldNorTheHostsPause) {
  MeasuringKernels measuring_kernels(*device);
  const auto wait = measuring_kernels.module().bind(
      {.kernel = "tk_gate", .arguments = {scalar(std::uint64_t{3000000})}});
  const auto enqueue_late = [&] {
    device->flush();
    std::this_thread::sleep_for(std::chrono::milliseconds(30));
    wait->enqueue();
  };
  // Another program on the card can lengthen a sample, so the shortest of five counts.
  double shortest_s = std::numeric_limits<double>::infinity();
  for (int sample = 0; sample < 5; ++sample) {
    const auto work_s = measuring_kernels.time_gated(0.2, [] {}, enqueue_late).work_s;
    shortest_s = std::min(shortest_s, work_s.value_or(shortest_s));
  }
  EXPECT_LT(shortest_s, 6e-3);
}

TEST_P(Gate, ASampleIsDiscardedWhereTheGateOpensFirst) {
  MeasuringKernels measuring_kernels(*device);
  const auto dawdle = [] { std::this_thread::sleep_for(std::chrono::milliseconds(5)); };
  EXPECT_FALSE(measuring_kernels.time_gated(1e-3, [] {}, dawdle).work_s.has_value());
}

INSTANTIATE_TEST_SUITE_P(Gpu, Gate, testing::Values("cuda_gpu", "opencl_gpu"), name_by_parameter);

}  // namespace
}  // namespace twinkern::test
