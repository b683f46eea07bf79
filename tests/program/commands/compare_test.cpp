#include "core/util/json.hpp"
#include "tests/support/stored_results.hpp"

namespace twinkern::test {
namespace {

using testing::ContainsRegex;

const std::string large_cuda = "fdtd/matched/cuda/size=8194/precision=f64";

class Compare : public WithResults {
 protected:
  void edit_large(const std::function<void(CaseResult&)>& change) const {
    edit([&](Results& all) { change(*std::ranges::find(all.cases, large_cuda, &CaseResult::id)); });
  }
  [[nodiscard]] Json large_as_json() const {
    const Json json = Json::parse(run("twinkern compare old new --format json").out);
    for (const Json& each : json.at("cases")) {
      if (each.at("id") == large_cuda) return each;
    }
    return {};
  }
  void edit_ptx(const std::string& old, const std::string& fresh) const {
    const Path file =
        path("new") / present(find_case(load_run(path("new")).results, large_cuda).kernels[0].ptx);
    ASSERT_THAT(read_file(file), HasSubstr(old));
    write_file(file, replace_all(read_file(file), old, fresh));
  }
};

TEST_F(Compare, ASlowdownFailsInEveryFormatUnlessTheThresholdAllowsIt) {
  EXPECT_EQ(run("twinkern compare old new/results.json").status, 0);
  edit_large([](CaseResult& result) {
    if (!result.time) return;
    for (double* each : {&result.time->median_s, &result.time->low_s, &result.time->high_s})
      *each *= 1.1;
  });
  const std::map<std::string, std::string> rows{
      {"table", "2.068 ms +2.275 ms +\\+10.0% +1.[0-9]% +REGRESSION +identical"},
      {"markdown", "\\| \\+10.0% \\| 1.[0-9]% \\| REGRESSION"},
      {"latex", "& \\+10.0\\\\% & 1.[0-9]\\\\% & REGRESSION"},
      {"csv", ",1.1[0-9]*,1.0[0-9]*,1.1[0-9]*,slower,,slower,identical,identical,"},
      {"json", "\"regressions\": 1,"}};
  for (const auto& [format, row] : rows) {
    const ProcessResult result = run("twinkern compare old new --format " + format);
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.out, ContainsRegex(row));
  }
  EXPECT_EQ(run("twinkern compare old new --fail-above 11%").status, 0);
  EXPECT_EQ(run("twinkern compare new old").status, 0);
}

TEST_F(Compare, NoiseAboveTheThresholdLeavesARegressionPossible) {
  EXPECT_THAT(run("twinkern compare old new --fail-above 50%").out, HasSubstr("No regression: "));
  EXPECT_THAT(run("twinkern compare old new --fail-above 0.1%").out,
              HasSubstr("No regression shown or ruled out: "));
}

TEST_F(Compare, ASlowdownOnAnotherCardFailsOnlyWhereAllIsJudged) {
  edit_large([](CaseResult& result) {
    if (!result.time || !result.device) return;
    result.device->uuid = "another";
    for (double* each : {&result.time->median_s, &result.time->low_s, &result.time->high_s})
      *each *= 2;
  });
  const ProcessResult result = run("twinkern compare old new");
  EXPECT_EQ(result.status, 3);
  EXPECT_THAT(result.out,
              testing::AllOf(ContainsRegex("\\+100.0% .* not judged"), HasSubstr("--against")));
  EXPECT_THAT(run("twinkern compare old new --format csv").err, HasSubstr("NOT JUDGED"));
  EXPECT_EQ(large_as_json().at("not_judged"), "the runs were on different cards");
  EXPECT_EQ(run("twinkern compare old new --judge-all").status, 1);
}

TEST_F(Compare, ACaseThatNewlyFailsIsNamedWithItsReason) {
  edit_large([](CaseResult& result) {
    result.status = Status::failed;
    result.reason = "ez is wrong";
    result.time.reset();
  });
  const ProcessResult result = run("twinkern compare old new --fail-above 1000%");
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.out, HasSubstr(large_cuda + " fails:\n  ez is wrong"));
  EXPECT_EQ(large_as_json().at("regression"), "fails");
}

TEST_F(Compare, ChangedPtxIsShownAndDoesNotFail) {
  edit_ptx("%fd", "%renamed");
  EXPECT_EQ(large_as_json().at("ptx"), "identical");
  edit_ptx(".target sm_90", ".target sm_80");
  EXPECT_EQ(large_as_json().at("ptx"), "other-target");
  edit_ptx("fma.rn.f64", "fma.rz.f64");
  EXPECT_EQ(large_as_json().at("ptx"), "different");
  const ProcessResult result = run("twinkern compare old new");
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.out, ContainsRegex("\n\\+ +[0-9]+ +fma.rz.f64"));
}

TEST_F(Compare, WithoutItsFilesPtxIsJudgedByItsHashAndElseIsNotKnown) {
  remove_all(path("new/ptx"));
  EXPECT_EQ(large_as_json().at("ptx"), "identical");
  edit_kernels([](KernelRecord& kernel) { kernel.ptx_hash = "other"; });
  EXPECT_EQ(large_as_json().at("ptx"), "different");
  edit_kernels([](KernelRecord& kernel) { kernel.ptx_hash.reset(); });
  EXPECT_TRUE(large_as_json().at("ptx").is_null());
  const ProcessResult result = run("twinkern compare old new");
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.out, testing::AllOf(HasSubstr("The new result folder holds no PTX"),
                                         Not(HasSubstr("is missing"))));
  create_directory(path("new/ptx"));
  EXPECT_THAT(run("twinkern compare old new").out, HasSubstr(".ptx is missing"));
}

TEST_F(Compare, AContenderIsSetAgainstAnotherOrChosenAlone) {
  EXPECT_THAT(run("twinkern compare old new --contender cuda,opencl").out,
              ContainsRegex("8194 +CUDA to OpenCL +2.068 ms"));
  const Json json =
      Json::parse(run("twinkern compare old new --contender opencl --format json").out);
  EXPECT_EQ(json.at("cases").size(), 4U);
  for (const Json& each : json.at("cases")) EXPECT_EQ(each.at("old").at("contender"), "opencl");
}

// At size 8194, the two cards differ by 3.4%, and each run's intervals are under 0.2%.
TEST(CompareCards, TwoRealH100sMatchWithoutARegressionEitherWay) {
  const ProcessResult result = shell(
      "one=docs/results/fdtd-explain-h100; other=tests/data/h100/fdtd-apis/run;"
      "twinkern compare $one $other --judge-all && twinkern compare $other $one --judge-all");
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.out, ContainsRegex("8194 +CUDA +2.068 ms +2.139 ms +\\+3.4%"));
  EXPECT_THAT(result.out, HasSubstr("the device is another NVIDIA H100"));
  EXPECT_THAT(
      result.out,
      HasSubstr("Only in the old run\n- fdtd/matched/opencl/size=18/precision=f64/code=cuda"));
}

TEST_F(Compare, AGateThatComparesNothingDoesNotPass) {
  write_file(path("new/results.json"), results_to_json({}));
  const std::map<std::string, std::string> refusals{
      {"old new", "no case in common"},
      {"old", "needs two results"},
      {"old old --contender cuda,cdua", "in the new run: unknown contender 'cdua'"},
      {"old old --contender a,b,c", "takes one label"},
      {"old absent", "cannot read absent"},
      {"old old --fail-above 3", "like 3%"}};
  for (const auto& [arguments, message] : refusals) {
    const ProcessResult result = run("twinkern compare " + arguments);
    EXPECT_EQ(result.status, 2) << arguments;
    EXPECT_THAT(result.err, HasSubstr(message));
  }
}

}  // namespace
}  // namespace twinkern::test
