// In these tests, the test's own process is the other program on a real card.
#include <thread>

#include "backends/registry.hpp"
#include "core/timing/measuring_kernels.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/program.hpp"

namespace twinkern::test {
namespace {

class GpuBesideAProgram : public OnGpu {
 protected:
  /// The other program works for `busy_s` at a time, and rests in between.
  ProcessResult run_beside(double busy_s, std::chrono::milliseconds rest) {
    const std::jthread other([=](const std::stop_token& stop) {
      const auto device = open_device(present(find_device("cuda", true)));
      MeasuringKernels measuring_kernels(*device);
      while (!stop.stop_requested()) {
        measuring_kernels.watch(busy_s);
        std::this_thread::sleep_for(rest);
      }
    });
    return run("twinkern run fdtd --variant matched --size 1026 --budget 0.5 -v -o out");
  }
};

TEST_F(GpuBesideAProgram, ThatNeverRestsTheTimesAreWithheld) {
  const ProcessResult process = run_beside(0.5, {});
  EXPECT_EQ(process.status, 3) << process.out << process.err;
  for (const CaseResult& result : results().cases) {
    EXPECT_TRUE(result.time_withheld) << process.out;
    EXPECT_TRUE(present(result.verification).passed());
  }
}

TEST_F(GpuBesideAProgram, ThatWorksNowAndThenSamplesAreTakenAgain) {
  const ProcessResult process = run_beside(1e-3, std::chrono::milliseconds(40));
  ASSERT_EQ(process.status, 0) << process.out << process.err;
  EXPECT_THAT(process.out, HasSubstr("Another program used the card meanwhile"));
  EXPECT_GT(present(results().cases.at(0).time).discarded, 0U);
}

}  // namespace
}  // namespace twinkern::test
