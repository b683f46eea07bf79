#include "tests/support/pairs.hpp"

namespace twinkern::test {
namespace {

class Experiments : public Pairs {
 protected:
  /// Returns the observation of each OpenCL case, in the order of the cases.
  [[nodiscard]] Strings observed(const std::string& name) const {
    Strings values;
    for (const CaseResult& result : results().cases) {
      if (result.api == "opencl") values.push_back(format_value(result.observations.at(name)));
    }
    return values;
  }
};
ON_CPU_AND_GPU(Experiments);

TEST_P(Experiments, StreamIsExactAtAnySize) {
  expect_verified("run stream --size 70001 --block 96 --set unroll=3", 12);
  expect_verified("run stream --size 1,4099 --precision f32 --set op=triad --variant tuned", 4);
}

TEST_P(Experiments, EveryTransferArrivesAndOnlyThoseWithinHaveARoof) {
  expect_verified("run transfer --size 1,70001", 20);
  for (const CaseResult& result : results().cases) {
    const bool is_within = result.params.at("direction") == Value("within");
    EXPECT_EQ(result.variant == "device", is_within);
    EXPECT_TRUE(is_within || present(result.time).timer == Timer::wall);
    EXPECT_EQ(std::ranges::count(result.flags, Flag::fits_in_cache) > 0,
              is_within && present(result.device).cache_bytes > 0);
    EXPECT_NEAR(present(result.metrics).gb_per_s * present(result.time).median_s * 1e9,
                (is_within ? 2 : 1) * std::get<std::int64_t>(result.params.at("size")), 1e-6);
  }
}

TEST_P(Experiments, LaunchesAreCountedInEveryMode) { expect_verified("run launch --size 3", 6); }

TEST_P(Experiments, LostUpdatesAreAFindingAndNoFailure) {
  expect_verified("run atomics --size 16385", 4);
  const Strings counts = observed("count");
  const Strings lost = observed("lost");
  EXPECT_EQ(std::stoi(counts.at(0)) + std::stoi(lost.at(0)), 16385);
  EXPECT_TRUE(!GetParam() || lost[0] != "0");
  EXPECT_EQ(counts.at(1), "16385");
}

TEST_P(Experiments, StridesGiveTheirConflictsAndSectors) {
  expect_verified("run banks --size 1001 --precision f32 --set stride=0,1,6,32,33,64 --set turns=2",
                  12);
  EXPECT_EQ(observed("ways"), (Strings{"1", "1", "2", "32", "1", "32"}));
  expect_verified("run coalescing --size 1001 --precision f32 --set stride=1,3,16", 12);
  EXPECT_EQ(observed("sectors"), (Strings{"4", "12", "32", "5", "12", "32"}));
}

TEST_P(Experiments, EveryMemorySpaceGivesTheSameTotals) {
  expect_verified(
      "run memspaces --size 1001 --set values=61 --variant "
      "global,shared,constant,texture,local,registers",
      12);
  expect_verified("run memspaces --size 1001 --precision f32 --variant texture");
}

TEST_P(Experiments, IeeeSeesWhatEachOptionChanges) {
  expect_verified("run ieee --size 5003", 6);
  const Results all = results();
  for (const char* api : {"cuda", "opencl"}) {
    const Params& seen = case_of(all, "matched", api).observations;
    for (const auto& [name, value] :
         Params{{"f32_ulps_divide", "0.50"},
                {"f64_ulps_sqrt", "0.50"},
                {"f32_denormal_results", "kept"},
                {"f64_nan_differs_from_itself", "yes"},
                {"f32_rounding_by_default", "nearest"},
                {"f64_rounding_of_casts", "all four"},
                {"f32_rounding_of_sums", api == std::string("cuda") ? "all four" : "nearest"}})
      EXPECT_EQ(seen.at(name), value) << api << ' ' << name;
  }
  EXPECT_EQ(case_of(all, "fast", "opencl").observations.at("f32_nan_from_inf_minus_inf"),
            Value("no"));
  EXPECT_EQ(case_of(all, "fast", "cuda").observations.at("arithmetic_of"),
            Value(GetParam() ? "gpu" : "emulated"));
  EXPECT_EQ(case_of(all, "fast", "cuda").observations.at("f32_denormal_results"), Value("flushed"));
  if (GetParam()) {
    EXPECT_EQ(observed("f32_denormal_results"), (Strings{"kept", "kept", "flushed"}));
    EXPECT_GT(std::stod(observed("f32_ulps_divide").at(1)), 0.5);
  }
  const Results unfused = results_of(
      "run ieee --size 9 --variant matched --api cuda --cuda-options=-fmad=false "
      "--cuda-options=-fmad=true");
  EXPECT_EQ(unfused.cases.at(0).observations.at("f32_fma_contraction"), Value("no"));
  EXPECT_EQ(unfused.cases.at(1).observations.at("f32_fma_contraction"), Value("yes"));
}

TEST_P(Experiments, DevicesShowEccAndTheRatioOfF64) {
  const ProcessResult process = run("twinkern devices --measure");
  EXPECT_THAT(
      process.out,
      testing::ContainsRegex(
          GetParam()
              ? "ECC: o[nf]+. Ratio of f64 to f32 speed: 1:[0-9]+ by the driver, 1:[0-9.]+ measured"
              : "ECC: not reported. Ratio of f64 to f32 speed: 1:[0-9.]+ measured"));
}

using SurveyStudies = Experiments;
INSTANTIATE_TEST_SUITE_P(Cpu, SurveyStudies, testing::Values(false));

TEST_P(SurveyStudies, RunAndSetThePublishedFiguresApart) {
  for (const auto& [name, source] :
       {std::pair("gpu-survey", "GeForce 8600GT"), {"memory-basics", "GT200"}}) {
    const ProcessResult process = job(std::string("study --quick --verbose --api opencl ") + name);
    ASSERT_EQ(process.status, 0) << process.out << process.err;
    EXPECT_THAT(process.out, testing::AllOf(HasSubstr(source), HasSubstr("at a glance")));
    EXPECT_THAT(read_file(path("out/report.html")), HasSubstr("At a glance"));
    for (const CaseResult& result : results().cases)
      EXPECT_TRUE(result.time || is_baseline(result.api)) << result.id;
  }
}

}  // namespace
}  // namespace twinkern::test
