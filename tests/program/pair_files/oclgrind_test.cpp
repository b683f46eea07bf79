#include "tests/support/program.hpp"

namespace twinkern::test {
namespace {

class Oclgrind : public InFolder {
 protected:
  void SetUp() override {
    if (!find_program("oclgrind")) GTEST_SKIP() << "oclgrind is not installed";
  }

  /// Returns Oclgrind's log.
  [[nodiscard]] std::string oclgrind_log_of(const std::string& command) const {
    const ProcessResult process =
        run("oclgrind --data-races --uniform-writes --log log " + command +
            " --api opencl --opencl-device oclgrind --budget 0.001 -o out");
    EXPECT_EQ(process.status, 0) << process.err << process.out;
    for (const CaseResult& result : results().cases)
      EXPECT_EQ(result.status, Status::ok) << result.id;
    return read_file(path("log"));
  }
};

TEST_F(Oclgrind, FindsNoRaceOrBadAccessInFdtd) {
  EXPECT_EQ(
      oclgrind_log_of("twinkern run fdtd --variant matched,factored,index64,tuned --size 3,10,13 "
                      "--precision f32,f64 --block 4x4"),
      "");
}

TEST_F(Oclgrind, FindsAPlantedRaceThatGivesTheRightAnswer) {
  EXPECT_THAT(oclgrind_log_of("twinkern_planted run planted --variant race --size 6 --block 4x4"),
              HasSubstr("data race"));
}

}  // namespace
}  // namespace twinkern::test
