// Each measuring kernel is run at a size that compute-sanitizer's racecheck can finish.
#include "core/timing/measuring_kernels.hpp"

#include <gmock/gmock.h>

#include <numeric>

#include "core/util/embedded.hpp"
#include "tests/support/devices.hpp"

namespace twinkern::test {
namespace {

class Measuring : public OnDevice {
 protected:
  static constexpr std::size_t blocks = 3;
  static constexpr std::size_t block = 256;
  static constexpr std::size_t threads = blocks * block;
  /// The buffers hold 16 bytes for each thread, and for one more beyond the grid.
  static constexpr std::size_t words = 4 * (threads + 1);

  void launch(const std::string& kernel, const std::vector<Argument>& arguments) {
    MeasuringKernels measuring_kernels(*device);
    measuring_kernels.module().bind({kernel, {blocks, 1, 1}, {block, 1, 1}, arguments})->enqueue();
    device->finish();
  }

  /// With a factor of 1, each multiply-add adds 1 to its thread's sum.
  template <class Real>
  std::vector<Real> multiply_adds(const std::string& kernel, int turns) {
    const auto out = device->allocate(threads * sizeof(Real));
    out->poison();
    launch(kernel, {out.get(), scalar(Real(1)), scalar(turns)});
    std::vector<Real> sums = out->read<Real>(threads);
    for (std::size_t i = 0; i < 16 * threads; ++i)
      sums[i / 16] -= static_cast<Real>(i / 16 % block + i % 16);
    return sums;
  }
};

TEST_P(Measuring, TheCopyMovesSixteenBytesAThread) {
  std::vector<std::uint32_t> values(words);
  std::iota(values.begin(), values.end(), 1);
  const auto from = holding(values);
  const auto to = holding(std::vector<std::uint32_t>(words));
  launch("tk_copy", {to.get(), from.get()});
  std::fill(values.end() - 4, values.end(), 0);
  EXPECT_EQ(to->read<std::uint32_t>(words), values);
}

TEST_P(Measuring, TheFlushReadsSixteenBytesAThread) {
  // A thread that sees anything but zeros clears its first word.
  std::vector<std::uint32_t> values(words, 7);
  const auto buffer = holding(values);
  launch("tk_read", {buffer.get()});
  for (std::size_t i = 0; i < threads; ++i) values[4 * i] = 0;
  EXPECT_EQ(buffer->read<std::uint32_t>(words), values);
}

TEST_P(Measuring, ATurnHasTheMultiplyAddsThatTheCeilingCounts) {
  EXPECT_THAT(multiply_adds<float>("tk_fma_f32", 5), testing::Each(5 * multiply_adds_a_turn));
  EXPECT_THAT(multiply_adds<double>("tk_fma_f64", 5), testing::Each(5 * multiply_adds_a_turn));
}

ON_EVERY_BACK_END(Measuring);

/// The kernels are launched in turn and not gated, because under a sanitizer a launch waits for the
/// device.
class MeasuringClock : public OnDevice {
 protected:
  static constexpr std::int64_t hold_ns = 100000;

  std::int64_t stamped_hold_ns(Module& module) {
    const auto stamps = device->allocate(stamps_bytes);
    stamps->fill(0);
    const auto first = module.bind({.kernel = "tk_stamp", .arguments = {stamps.get(), scalar(0)}});
    const auto gate = module.bind({.kernel = "tk_gate", .arguments = {scalar(hold_ns)}});
    const auto second = module.bind({.kernel = "tk_stamp", .arguments = {stamps.get(), scalar(1)}});
    for (Kernel* kernel : {first.get(), gate.get(), second.get()}) kernel->enqueue();
    const auto times = stamps->read<std::int64_t>(2);
    EXPECT_GT(times[0], 0);
    return times[1] - times[0];
  }
};

TEST_P(MeasuringClock, StampsEncloseAHoldFromSourceAndFromPtx) {
  MeasuringKernels measuring_kernels(*device);
  EXPECT_GE(stamped_hold_ns(measuring_kernels.module()), hold_ns);
  const auto plain = device->load({embedded_file("kernels_cuda/clock.ptx"), true, "", {}});
  EXPECT_GE(stamped_hold_ns(*plain), hold_ns);
}

TEST_P(MeasuringClock, AWatchCountsLeapsAndCyclesFromSourceAndFromPtx) {
  MeasuringKernels measuring_kernels(*device);
  const auto plain = device->load({embedded_file("kernels_cuda/clock.ptx"), true, "", {}});
  const auto seen = device->allocate(stamps_bytes);
  for (Module* module : {&measuring_kernels.module(), plain.get()}) {
    // Where every step of the clock counts as a leap, the whole watch is lost.
    module
        ->bind({.kernel = "tk_watch",
                .arguments = {seen.get(), scalar(hold_ns), scalar(std::int64_t{0})}})
        ->enqueue();
    const auto numbers = seen->read<std::int64_t>(3);
    EXPECT_GE(numbers[0], hold_ns);
    EXPECT_GT(numbers[1], hold_ns / 10);
    EXPECT_EQ(numbers[2], numbers[0]);
  }
}

INSTANTIATE_TEST_SUITE_P(Gpu, MeasuringClock, testing::Values("cuda_gpu"), name_by_parameter);

}  // namespace
}  // namespace twinkern::test
