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

TEST_P(Gate, ASampleIsDiscardedWhereTheGateOpensFirst) {
  MeasuringKernels measuring_kernels(*device);
  const auto dawdle = [] { std::this_thread::sleep_for(std::chrono::milliseconds(5)); };
  EXPECT_FALSE(measuring_kernels.time_gated(1e-3, [] {}, dawdle).work_s.has_value());
}

INSTANTIATE_TEST_SUITE_P(Gpu, Gate, testing::Values("cuda_gpu", "opencl_gpu"), name_by_parameter);

}  // namespace
}  // namespace twinkern::test
