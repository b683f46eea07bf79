#include "tests/support/devices.hpp"
#include "tests/support/program.hpp"

namespace twinkern::test {
namespace {

class Faults : public InFolder {
 protected:
  /// The right kernel runs between the faulty ones, in the same worker and on the same buffers.
  void expect_only_they_fail(const std::map<std::string, std::string>& reasons,
                             const std::string& options) const {
    Strings variants;
    for (const auto& [variant, reason] : reasons) variants.push_back(variant);
    variants.insert(variants.begin() + 1, "right");
    const ProcessResult process = run("twinkern_planted run planted --size 18 -o out --variant " +
                                      join(variants, ",") + options);
    EXPECT_EQ(process.status, 1) << process.err;
    EXPECT_THAT(process.out, HasSubstr("FAILED"));
    const Results all = results();
    for (const char* api : {"cuda", "opencl"}) {
      EXPECT_EQ(case_of(all, "right", api).status, Status::ok) << process.out;
      for (const auto& [variant, reason] : reasons) {
        const CaseResult& result = case_of(all, variant, api);
        EXPECT_EQ(result.status, Status::failed) << result.id;
        EXPECT_THAT(present(result.reason), HasSubstr(reason));
        EXPECT_FALSE(result.time.has_value());
      }
    }
    EXPECT_EQ(all.comparisons.size(), 1U);
  }
};

const std::map<std::string, std::string> wrong_answers{{"sign", "wrong answer"},
                                                       {"corner", "wrong answer"},
                                                       {"nan", "nan"},
                                                       {"rounded", "wrong answer"}};

TEST_F(Faults, WrongKernelsAreCaught) { expect_only_they_fail(wrong_answers, on_cpu); }

TEST_F(Faults, ACrashOrACompileErrorBlamesOnlyItsCase) {
  expect_only_they_fail({{"crash", ""}, {"syntax", "no_such_name"}}, on_cpu);
  EXPECT_THAT(present(case_of(results(), "crash", "opencl").reason), HasSubstr("crashed"));
  EXPECT_THAT(present(case_of(results(), "crash", "cuda").reason), HasSubstr("write of size 8"));
}

TEST_F(Faults, AHangEndsAtTheTimeout) {
  expect_only_they_fail({{"hang", "timed out after 15 s"}}, on_cpu + "--timeout 15");
}

TEST_F(Faults, WhatDoesNotFitIsSkippedWithTheNumbersAndTheRestRun) {
  EXPECT_EQ(
      run("twinkern run fdtd --variant matched --size 2000000,18 --block 16x16,128x128 -o out" +
          on_cpu)
          .status,
      0);
  std::map<std::string, int> count;
  for (const CaseResult& result : results().cases) {
    ++count[name_of(result.status)];
    if (result.status != Status::skipped) continue;
    EXPECT_THAT(present(result.reason),
                HasSubstr(result.id.ends_with("128x128") ? "16384" : "87.3 TiB"));
  }
  EXPECT_EQ(count, (std::map<std::string, int>{{"ok", 2}, {"skipped", 6}}));
}

TEST_F(Faults, WhereNothingCanRunTheStatusIsTwo) {
  const ProcessResult result = run("twinkern run fdtd --size 2147483647" + on_cpu);
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, HasSubstr("no case could run"));
}

class GpuFaults : public Faults {
 protected:
  void SetUp() override {
    if (!find_device("cuda", true)) skip_for_want_of_a_gpu();
  }
};

TEST_F(GpuFaults, WrongKernelsAreCaught) { expect_only_they_fail(wrong_answers, ""); }

TEST_F(GpuFaults, ARuinedContextBlamesOnlyItsCase) {
  expect_only_they_fail({{"crash", ""}, {"syntax", "no_such_name"}}, "");
}

}  // namespace
}  // namespace twinkern::test
