#include "tests/support/program.hpp"

namespace twinkern::test {
namespace {

class Resume : public InFolder {
 protected:
  /// The later sizes take seconds each, so the signal comes long before the end.
  void stop_and_go_on(const std::string& signal, int status) const {
    const std::string command =
        "twinkern run fdtd --variant matched --size 18,1500,1501 -o out" + on_cpu;
    const ProcessResult stopped = run(
        "set -m; " + command +
        "& for i in $(seq 30000); do [ -e out/results.json ] && break; sleep 0.01; done; kill -" +
        signal + " -- -$!; wait $!");
    EXPECT_EQ(stopped.status, status) << stopped.err;
    const Results before = results();
    EXPECT_FALSE(before.complete);
    ASSERT_GE(before.cases.size(), 2U);
    ASSERT_LT(before.cases.size(), 6U);

    EXPECT_EQ(run(command + "--resume").status, 0);
    const Results after = results();
    EXPECT_TRUE(after.complete);
    ASSERT_EQ(after.cases.size(), 6U);
    EXPECT_EQ(after.comparisons.size(), 3U);
    for (std::size_t i = 0; i < before.cases.size(); ++i) {
      EXPECT_EQ(present(after.cases[i].time).samples_s, present(before.cases[i].time).samples_s);
    }
  }
};

TEST_F(Resume, AfterCtrlC) { stop_and_go_on("INT", 130); }

TEST_F(Resume, AfterKillNine) { stop_and_go_on("KILL", 137); }

TEST_F(Resume, ANewRunKeepsTheOldFileAndAnotherSeedIsRefused) {
  const std::string command =
      "twinkern run fdtd --variant matched --size 18 --api opencl -o out" + on_cpu;
  ASSERT_EQ(run(command).status, 0);
  const std::string first = read_file(path("out/results.json"));
  const ProcessResult refused = run(command + "--resume --seed 2");
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("seed"));
  ASSERT_EQ(run(command).status, 0);
  EXPECT_EQ(read_file(path("out/results.1.json")), first);
}

}  // namespace
}  // namespace twinkern::test
