#include "tests/support/program.hpp"

namespace twinkern::test {
namespace {

class BadInput : public InFolder {
 protected:
  void expect_refusal(const std::string& arguments, const std::string& words) const {
    const ProcessResult result = run("twinkern " + arguments);
    EXPECT_EQ(result.status, 2) << arguments;
    EXPECT_THAT(result.err, HasSubstr(words)) << arguments;
    EXPECT_EQ(result.out, "") << arguments;
  }

  void expect_study_refusal(const std::string& text, const std::string& words) const {
    write_file(path("s.toml"), text);
    expect_refusal("study s.toml", words);
  }
};

TEST_F(BadInput, UnknownNamesGetTheNearest) {
  expect_refusal("rnu", "did you mean 'run'");
  expect_refusal("run fdt", "did you mean 'fdtd'");
  expect_refusal("list ftdt", "did you mean 'fdtd'");
  expect_refusal("study fdtd-api", "did you mean 'fdtd-apis'");
  expect_refusal("run fdtd --variant tund", "did you mean 'tuned'");
  expect_refusal("run fdtd --api opengl", "did you mean 'opencl'");
  expect_refusal("run fdtd --precision f65", "did you mean 'f64'");
  expect_refusal("run fdtd --timer event", "did you mean 'events'");
  expect_refusal("run fdtd --format markdwn", "did you mean 'markdown'");
  expect_refusal("run fdtd --set row=1", "did you mean 'rows'");
  expect_refusal("run fdtd --sizes 18", "did you mean '--size'");
  expect_refusal("run fdtd --opencl-device 99", "choose from 0");
}

TEST_F(BadInput, BadSizesAreNamed) {
  for (const std::string size : {"0", "2", "-5"})
    expect_refusal("run fdtd --size " + size, size + " is too small");
  for (const std::string size : {"abc", "1.5", "1e3", "18x", "4K"})
    expect_refusal("run fdtd --size " + size, "'" + size + "' is no whole number");
  expect_refusal("run fdtd --size 99999999999999999999", "overflows");
  expect_refusal("run fdtd --size 99999999999Gi", "overflows");
  expect_refusal("run fdtd --size 4Gi", "too large");
  expect_refusal("run fdtd --size 18,,34", "empty");
  expect_refusal("run fdtd --size ''", "empty");
  expect_refusal("run fdtd --size= --cold", "empty");
  expect_refusal("run fdtd --size 18 34", "unexpected argument '34'");
  expect_refusal("run fdtd --size 3:100:0", "never ends");
  expect_refusal("run fdtd --size 3:100:x1", "never ends");
  expect_refusal("run fdtd --size 100:3", "ends before");
  expect_refusal("run fdtd --size 3:2000000000", "more than 100000");
  expect_refusal("run fdtd --size 3:25003", "100004 cases");
}

TEST_F(BadInput, OtherBadValuesAreNamed) {
  expect_refusal("", "a command is needed");
  expect_refusal("run", "needs a workload");
  expect_refusal("run fdtd --block 0x4", "no block");
  expect_refusal("run fdtd --block 4x4x4", "3 dimensions");
  expect_refusal("run fdtd --budget nan", "--budget");
  expect_refusal("run fdtd --timeout 0", "--timeout");
  expect_refusal("run fdtd --seed -1", "--seed");
  expect_refusal("run fdtd -o ''", "--output: is empty");
  expect_refusal("run fdtd -o /dev/null/x", "/dev/null/x");
  expect_refusal("bench --benchmark_nonsense", "--benchmark_nonsense");
  expect_refusal("list > /dev/full", "cannot write");
}

TEST_F(BadInput, StudyFilesNameTheLine) {
  expect_refusal("study none.toml", "none.toml");
  expect_study_refusal("title = 'x'\n[[run]\n", "s.toml:2");
  expect_study_refusal("title = 'x'\n", "[[run]]");
  expect_study_refusal("[[run]]\nworkload = 'fdtd'\nsizes = 18\n", "s.toml:3");
  expect_study_refusal("[[run]]\nworkload = 'fdtd'\n\nsize = [18, 0]\n", "s.toml:4");
  expect_study_refusal("[[run]]\nsize = 18\n", "workload");
}

TEST_F(BadInput, LeavesEarlierResultsAlone) {
  write_file(path("out/results.json"), "{ half a file");
  expect_refusal("run fdtd --size 0 -o out", "too small");
  expect_refusal("run fdtd --size 3 -o out --resume", "damaged");
  EXPECT_EQ(read_file(path("out/results.json")), "{ half a file");
}

}  // namespace
}  // namespace twinkern::test
