// The tests here cover the limits of other machines' clocks, memory, logs and libraries.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "backends/libraries/calls.hpp"
#include "backends/libraries/cuda_libraries.hpp"
#include "core/analysis/gap_decomposition.hpp"
#include "core/system/process.hpp"
#include "core/timing/placements.hpp"
#include "runner/check/logs.hpp"
#include "runner/compile/ptxas_selection.hpp"
#include "runner/plan/memory_partition.hpp"
#include "tests/support/samples.hpp"

namespace twinkern::test {
namespace {

TEST(CoarseClock, EqualReadingsAreNoProofOfEqualTimes) {
  for (const std::size_t placements : {1, 10}) {
    Timing time = combine_placements({placements, std::vector<double>(20, 3e-6)}, 1e-6);
    EXPECT_NEAR(time.low_s, 2e-6, 1e-12);
    EXPECT_NEAR(time.high_s, 4e-6, 1e-12);
    EXPECT_EQ(judge(timing_ratio(time, time)), Verdict::unclear);
    time.timer = Timer::stamps;
    time.wall_samples_s = time.samples_s;
    Explanation explanation;
    decompose_gap({&time, &time, &time, &time}, explanation);
    EXPECT_EQ(explanation.device.value_or(GapDecomposition{.cause = Cause::none}).cause,
              Cause::unclear);
  }
}

TEST(IntegratedGpu, ItsBuffersTakeTheHostsMemory) {
  for (const bool integrated : {false, true}) {
    CaseRun case_run;
    case_run.spec.api = "cuda";
    case_run.device = sample_card("cuda");
    case_run.device.integrated = integrated;
    case_run.plan.buffers = {{"x", 3e9}};
    case_run.plan.host_bytes = 3e9;
    EXPECT_EQ(partition_by_memory({&case_run}, {4e9, {{"cuda", 4e9}}}).size(),
              integrated ? 0U : 1U);
  }
}

TEST(SanitizerLogs, PlacesAreReadInTheOldFormAndTheNew) {
  for (const char* place :
       {"0x70 in /a b/k.cu:{}:k()", "0x00000070 in /a b/k.cu:{}:void ns::k<(int)2>(T1 *)",
        "0x70 in /a b/k.cu:{}:_Z1kPf", "ns::k(float *)+0x70 in /a b/k.cu:{}"}) {
    const std::vector<Fault> faults = read_sanitizer_log(
        fmt::format("========= ERROR: Race reported between Write access at {}\n"
                    "=========     and Read access at {} [4 hazards]\n",
                    fmt::format(fmt::runtime(place), 6), fmt::format(fmt::runtime(place), 9)));
    ASSERT_EQ(faults.size(), 1U) << place;
    EXPECT_THAT(faults[0].places,
                testing::ElementsAre(SourcePlace{"/a b/k.cu", 6}, SourcePlace{"/a b/k.cu", 9}));
    EXPECT_EQ(faults[0].reports, 4U);
  }
}

TEST(Assemblers, ACubinComesFromNoLaterReleaseThanTheDrivers) {
  const Assembler thirteen{{"", "13.0.88", ""}, {}};
  const Assembler twelve{{"", "12.9.86", ""}, {}};
  const std::vector<PtxasChoice> choices{{&thirteen, "sm_80"}, {&twelve, "sm_80"}};
  EXPECT_EQ(ptxas_choices_for_driver(choices, 13000).at(0).assembler, &thirteen);
  EXPECT_EQ(ptxas_choices_for_driver(choices, 12040).at(0).assembler, &twelve);
  EXPECT_THROW(ptxas_choices_for_driver(choices, 11080), Unsupported);
}

/// The fixture has two toolkits of stand-in libraries, which are searched before any of this
/// machine's.
class BaselineLibraries : public testing::Test {
 protected:
  void SetUp() override {
    for (const char* variable : {"CUDA_HOME", "CUDA_PATH", "TWINKERN_CUBLAS"})
      saved_[variable] = environment(variable);
    setenv("CUDA_HOME", (folder_.path() / "first").c_str(), 1);
    setenv("CUDA_PATH", (folder_.path() / "second").c_str(), 1);
  }
  void TearDown() override {
    for (const auto& [variable, value] : saved_) {
      unsetenv(variable.c_str());
      if (!value.empty()) setenv(variable.c_str(), value.c_str(), 1);
    }
  }

  /// `version` is 1206 for 12.6. The library returns `status` when a handle is created.
  Path install(const std::string& toolkit, const std::string& name, int version, int status = 0) {
    const Path source = folder_.path() / "library.c";
    Path file = folder_.path() / toolkit / fmt::format("lib/lib{}.so.{}", name, version / 100);
    write_file(source, fmt::format(R"(
int {0}GetProperty(int minor, int* value) {{ *value = minor ? {1} % 100 : {1} / 100; return 0; }}
int create(void) {{ return {2}; }}
int version(void) {{ return {1}; }})",
                                   name, version, status));
    create_directories(file.parent_path());
    EXPECT_EQ(run_process({"cc", "-shared", "-fPIC", source, "-o", file}).status, 0);
    return file;
  }

  static int version_taken(const std::string& name, int architecture, int driver) {
    const auto start = [](const SharedLibrary& each) { bind_call(each, "create")(); };
    return call<int>(open_cuda_library(name, {{}, {}, {}, architecture, driver}, start), "version");
  }

 private:
  TempFolder folder_;
  std::map<std::string, std::string> saved_;
};

TEST_F(BaselineLibraries, TheCopySuitsTheDriverAndTheCard) {
  install("first", "cusparse", 1206);
  install("second", "cusparse", 1205);
  install("second", "cusparse", 1107);
  EXPECT_EQ(version_taken("cusparse", 90, 13000), 1206);
  EXPECT_EQ(version_taken("cusparse", 90, 12040), 1205);
  EXPECT_EQ(version_taken("cusparse", 70, 13000), 1205);
  EXPECT_EQ(version_taken("cusparse", 70, 11040), 1107);
  install("first", "cufft", 1100);
  install("second", "cufft", 1009);
  EXPECT_EQ(version_taken("cufft", 80, 11080), 1009);
}

TEST_F(BaselineLibraries, OneWithoutAHandleIsPassedOverAndElseSkipped) {
  const Path broken = install("first", "cublas", 1204, 1);
  install("second", "cublas", 1111);
  EXPECT_EQ(version_taken("cublas", 80, 12040), 1111);
  setenv("TWINKERN_CUBLAS", broken.c_str(), 1);
  EXPECT_THAT([] { version_taken("cublas", 80, 12040); },
              testing::ThrowsMessage<Unsupported>(testing::HasSubstr("failed with status 1")));
}

}  // namespace
}  // namespace twinkern::test
