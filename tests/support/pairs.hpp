#pragma once

#include "tests/support/program.hpp"

namespace twinkern::test {

/// Each test runs in a folder of its own, with a copy of examples/. The parameter says whether it
/// runs on the GPU.
class Pairs : public OnGpu, public testing::WithParamInterface<bool> {
 protected:
  void SetUp() override {
    std::filesystem::copy("examples", path(""), std::filesystem::copy_options::recursive);
    if (GetParam()) OnGpu::SetUp();
  }

  void write(const std::string& name, const std::string& text) const {
    write_file(path(name), text);
  }

  void change(const std::string& name, const std::string& old, const std::string& fresh) const {
    const std::string text = read_file(path(name));
    ASSERT_THAT(text, HasSubstr(old));
    write(name, replace_all(text, old, fresh));
  }

  /// Runs a twinkern command, which leaves its results in the folder `out`.
  [[nodiscard]] ProcessResult job(const std::string& command) const {
    const bool is_tune = command.starts_with("tune");
    return run("twinkern " + command + " --no-ceilings -o out" + devices() +
               (is_tune ? "" : " --budget 0.01"));
  }

  [[nodiscard]] static std::string devices() {
    return GetParam() ? "" : " --cuda-device emulator --opencl-device cpu";
  }

  /// Runs the command, expects this exit status, and returns the results.
  [[nodiscard]] Results results_of(const std::string& command, int status = 0) const {
    const ProcessResult process = job(command);
    EXPECT_EQ(process.status, status) << process.out << process.err;
    return results();
  }

  void expect_verified(const std::string& command, std::size_t cases = 2) const {
    const Results all = results_of(command);
    EXPECT_EQ(all.cases.size(), cases);
    for (const CaseResult& result : all.cases) {
      EXPECT_EQ(result.status, Status::ok) << result.id << ": " << result.reason.value_or("");
      EXPECT_THAT(present(result.verification).scope, Not(HasSubstr("(but"))) << result.id;
    }
  }

  /// Expects `run` to end with the status 2 and the given message for each target.
  void expect_refusals(const std::vector<std::pair<std::string, std::string>>& refusals) const {
    for (const auto& [target, message] : refusals) {
      const ProcessResult process = job("run " + target);
      EXPECT_EQ(process.status, 2) << target;
      EXPECT_THAT(process.out + process.err, HasSubstr(message));
    }
  }

  void expect_clean_under_oclgrind(const std::string& target) const {
    const ProcessResult process =
        run("twinkern check " + target + " --api opencl --format csv" + devices());
    EXPECT_EQ(process.status, 0) << process.out << process.err;
    EXPECT_THAT(process.out, Not(HasSubstr("Oclgrind,skipped")));
  }
};

inline const std::string saxpy = "run saxpy/saxpy.toml --size 1000";

inline std::string reason_in(const Results& results, const std::string& api) {
  return case_of(results, "matched", api).reason.value_or("");
}

}  // namespace twinkern::test

#define ON_CPU_AND_GPU(Suite)                                   \
  INSTANTIATE_TEST_SUITE_P(Cpu, Suite, testing::Values(false)); \
  INSTANTIATE_TEST_SUITE_P(Gpu, Suite, testing::Values(true))
