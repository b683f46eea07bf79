#include "core/analysis/gap_decomposition.hpp"

#include <random>

#include "runner/explain/explanation_text.hpp"
#include "tests/support/program.hpp"
#include "tests/support/samples.hpp"

namespace twinkern::test {
namespace {

/// The order is CUDA, OpenCL, CUDA's code under OpenCL, and OpenCL's code under CUDA.
using FourTimes = std::array<double, 4>;

Explanation explain(const FourTimes& device_us, const FourTimes& wall_us, double noise = 0.001,
                    unsigned seed = 1) {
  std::mt19937 generator(seed);
  std::normal_distribution<double> spread(1e-6, 1e-6 * noise);
  std::array<Timing, 4> times;
  for (std::size_t i = 0; i < times.size(); ++i) {
    times[i].timer = Timer::stamps;
    for (int round = 0; round < 100; ++round) {
      // One sample of the first case is a stall.
      times[i].samples_s.push_back(device_us[i] * spread(generator) *
                                   (round == 17 && i == 0 ? 50 : 1));
      times[i].wall_samples_s.push_back(wall_us[i] * spread(generator));
    }
  }
  Explanation explanation{"a", "b", "a under b", "b under a"};
  decompose_gap({times.data(), &times[1], &times[2], &times[3]}, explanation);
  explanation.sentences = put_into_words(explanation, sample_case("cuda", "matched", 1, 1),
                                         sample_case("opencl", "matched", 1, 1));
  return explanation;
}

TEST(GapDecompositions, EachPlantedCauseIsNamed) {
  const Explanation code = explain({120, 100, 120, 100}, {125, 105, 125, 105});
  EXPECT_EQ(present(code.device).cause, Cause::code);
  EXPECT_NEAR(present(present(code.device).code).mean_s, 20e-6, 0.1e-6);
  EXPECT_THAT(code.sentences.at(1), HasSubstr("main cause is CUDA's generated code"));
  const Explanation runtime = explain({100, 110, 110, 100}, {105, 115, 115, 105});
  EXPECT_EQ(present(runtime.wall).cause, Cause::runtime);
  EXPECT_THAT(runtime.sentences.at(0), HasSubstr("CUDA is faster"));
  EXPECT_THAT(runtime.sentences.at(1), HasSubstr("OpenCL's runtime"));
  const Explanation launch = explain({100, 100, 100, 100}, {105, 300, 300, 105});
  EXPECT_EQ(present(launch.device).cause, Cause::none);
  EXPECT_THAT(launch.sentences.at(0), HasSubstr("there is no gap"));
  EXPECT_EQ(present(launch.wall).cause, Cause::launch);
  EXPECT_NEAR(present(present(launch.wall).launch).mean_s, -195e-6, 0.5e-6);
}

TEST(GapDecompositions, TheAssemblerIsSetApartFromTheRuntimeInEitherOrder) {
  const auto steady = [](double time_s) {
    Timing time;
    time.timer = Timer::stamps;
    time.placements_s = time.wall_placements_s = {time_s, time_s};
    return time;
  };
  const Timing cuda = steady(100);
  const Timing opencl = steady(126);
  const Timing opencl_cubin_in_cuda = steady(125);
  Explanation first{"a", "b", "a under b", "b under a"};
  decompose_gap({&cuda, &opencl, &opencl, &cuda, &opencl_cubin_in_cuda, false}, first);
  EXPECT_EQ(present(first.device).cause, Cause::assembler);
  EXPECT_EQ(present(present(first.device).assembler).mean_s, -25);
  EXPECT_EQ(present(present(first.wall).runtime).mean_s, -1);
  Explanation second = first;
  decompose_gap({&opencl, &cuda, &cuda, &opencl, &opencl_cubin_in_cuda, true}, second);
  EXPECT_EQ(present(present(second.device).assembler).mean_s, 25);
  EXPECT_EQ(present(present(second.device).runtime).mean_s, 1);
}

TEST(GapDecompositions, APairFilesLaunchesAreNamedWithItsCode) {
  CaseResult a = sample_case("cuda", "matched", 1, 1);
  a.pair.emplace();
  const Explanation code = explain({120, 100, 120, 100}, {125, 105, 125, 105});
  EXPECT_THAT(put_into_words(code, a, sample_case("opencl", "matched", 1, 1)).at(1),
              HasSubstr("CUDA's generated code, or how it is launched: in one runtime, going from "
                        "OpenCL's PTX and launches to CUDA's"));
}

TEST(GapDecompositions, PartsAddUpAndWhatOnlyBothSwapsBringRemains) {
  const GapDecomposition decomposition =
      present(explain({130, 100, 102, 103}, {140, 120, 122, 113}).wall);
  EXPECT_NEAR(present(decomposition.code).mean_s + present(decomposition.runtime).mean_s +
                  present(decomposition.launch).mean_s + present(decomposition.remainder).mean_s,
              decomposition.gap.mean_s, 1e-15);
  EXPECT_NEAR(present(decomposition.remainder).mean_s, 25e-6, 0.3e-6);
  EXPECT_EQ(decomposition.cause, Cause::remainder);
  EXPECT_FALSE(decomposition.accounted);
}

TEST(GapDecompositions, NoiseGetsNoCauseAndIntervalsHoldTheTruth) {
  int named = 0;
  int covered = 0;
  for (unsigned seed = 0; seed < 400; ++seed) {
    const GapDecomposition decomposition =
        present(explain({100, 100, 100, 100}, {100, 100, 100, 100}, 0.03, seed).device);
    named += decomposition.cause > Cause::unclear ? 1 : 0;
    covered +=
        present(decomposition.code).low_s <= 0 && present(decomposition.code).high_s >= 0 ? 1 : 0;
  }
  EXPECT_LE(named, 4);
  EXPECT_NEAR(covered, 380, 12);
}

}  // namespace
}  // namespace twinkern::test
