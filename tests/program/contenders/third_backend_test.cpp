#include "tests/support/pairs.hpp"

namespace twinkern::test {
namespace {

using testing::ContainsRegex;

class ThirdBackend : public InFolder {
 protected:
  [[nodiscard]] ProcessResult job(const std::string& command) const {
    return run("twinkern_third_backend " + command + " --no-ceilings -o out --third-device 0" +
               on_cpu);
  }
};

TEST_F(ThirdBackend, GetsAThreeSidedTableAndReport) {
  const ProcessResult process = job("run fdtd --variant matched --size 18");
  ASSERT_EQ(process.status, 0) << process.err;
  const Results all = results();
  ASSERT_EQ(all.cases.size(), 3U);
  EXPECT_EQ(all.comparisons.size(), 3U);
  const CaseResult& third = case_with(all, "matched/third/");
  EXPECT_EQ(third.contender, "third");
  EXPECT_TRUE(present(third.verification).passed());
  EXPECT_EQ(present(third.time).timer, Timer::wall);
  EXPECT_EQ(present(third.time).timing_group, present(all.cases[0].time).timing_group);
  EXPECT_THAT(process.out, ContainsRegex("CUDA.*OpenCL.*third"));

  // The usual program has never heard of it, and reports it from the results alone.
  EXPECT_THAT(run("twinkern report out --format markdown").out, HasSubstr("third"));
  ASSERT_EQ(run("twinkern report out").status, 0);
  EXPECT_THAT(read_file(path("out/report.html")), ContainsRegex("<th[^>]*>third"));
}

TEST_F(ThirdBackend, IsAskedForWhatItTakes) {
  EXPECT_THAT(job("run fdtd --variant matched --size 18 --api third --timer events").err,
              HasSubstr("third has no --timer events"));
  std::filesystem::copy("examples/versions", path(""));
  const std::string file = read_file(path("blur.toml"));
  write_file(path("blur.toml"), file + "api = \"third\"\n");
  ASSERT_EQ(job("run blur.toml --size 1000").status, 0);
  EXPECT_EQ(case_with(results(), "/port/").api, "third");

  write_file(path("blur.toml"), "api = \"third\"\n" + file);
  EXPECT_THAT(job("run blur.toml").err,
              HasSubstr("blur.toml:1: api: third does not take CUDA source"));
  std::filesystem::copy("tests/data/ptx/producers/triton.ptx", path(""));
  write_file(path("blur.toml"), replace_all(file, "tiled.cl", "triton.ptx") + "api = \"third\"\n");
  EXPECT_THAT(job("run blur.toml").err, HasSubstr("third does not take PTX"));
}

}  // namespace
}  // namespace twinkern::test
