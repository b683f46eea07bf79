#include "core/util/errors.hpp"
#include "core/util/json.hpp"
#include "runner/plan/cases.hpp"
#include "runner/plan/study.hpp"
#include "runner/store/result_folder.hpp"
#include "tests/support/program.hpp"
#include "tests/support/samples.hpp"
#include "workloads/catalogue.hpp"

#include <utility>

namespace twinkern::test {
namespace {

using testing::ThrowsMessage;

Comparison compare_after(const std::function<void(DeviceInfo&, Timing&)>& change) {
  CaseResult b = sample_case("opencl", "matched", 18, 2e-6);
  DeviceInfo device = present(b.device);
  Timing time = present(b.time);
  change(device, time);
  b.device = device;
  b.time = time;
  return sample_results({sample_case("cuda", "matched", 18, 1e-6), b}).comparisons.at(0);
}

TEST(Comparisons, TheRatioIsAOverBAndTheVerdictIsAboutA) {
  const Comparison comparison = compare_after([](DeviceInfo&, Timing&) {});
  EXPECT_EQ(comparison.a, "fdtd/matched/cuda/18");
  EXPECT_DOUBLE_EQ(comparison.ratio, 0.5);
  EXPECT_EQ(comparison.verdict, Verdict::faster);
}

TEST(Comparisons, NeedOneCardOneTimerAndTheSameRounds) {
  const Verdict none = Verdict::not_comparable;
  EXPECT_EQ(compare_after([](DeviceInfo& device, Timing&) { device.uuid = "second"; }).verdict,
            none);
  EXPECT_EQ(compare_after([](DeviceInfo& device, Timing&) {
              device.kind = DeviceKind::emulated;
            }).verdict,
            none);
  EXPECT_EQ(compare_after([](DeviceInfo&, Timing& time) { time.timer = Timer::events; }).verdict,
            none);
  EXPECT_EQ(compare_after([](DeviceInfo&, Timing& time) { time.timing_group = "later"; }).verdict,
            none);
}

Results two_cases() {
  return sample_results(
      {sample_case("cuda", "matched", 18, 1e-6 / 3), sample_case("opencl", "matched", 18, 1e-6)});
}

TEST(ResultFiles, SurviveARoundTrip) {
  const std::string text = results_to_json(two_cases());
  const Results read = results_from_json(text, "");
  EXPECT_EQ(present(read.cases.at(0).time).median_s, 1e-6 / 3);
  EXPECT_EQ(results_to_json(read), text);
}

TEST(ResultFolders, RunsThatStartTogetherGetOneEach) {
  const std::string key = TempFolder().path();
  const ResultFolder first({}, key);
  const ResultFolder second({}, key);
  EXPECT_EQ(second.path(), first.path().string() + "-2");
  EXPECT_THAT([&] { ResultFolder{first.path()}; },
              ThrowsMessage<InputError>(HasSubstr("another twinkern")));
  for (const ResultFolder* folder : {&first, &second}) remove(folder->path());
}

// The files in tests/data/format-1 stand for files that users hold. A later format gets new files
// beside them.
TEST(ReleasedFormats, ResultsOfSchemaOneOpenWhole) {
  for (const char* name :
       {"results.json", "results-pair.json", "results-cg.json", "results-ranks.json"}) {
    const std::string text = read_file(std::filesystem::path("tests/data/format-1") / name);
    Results results = results_from_json(text, name);
    // Opening a file adds each case's contender, and nothing else.
    for (CaseResult& result : results.cases)
      EXPECT_EQ(std::exchange(result.contender, ""), result.api);
    EXPECT_EQ(results_to_json(results), text);
  }
}

TEST(ReleasedFormats, AnExplanationOfCudaAndOpenclKeepsItsFieldsNames) {
  const std::string text = read_file("docs/results/fdtd-explain-h100/results.json");
  const Json stored = Json::parse(text).at("explanations");
  ASSERT_TRUE(stored.at(0).contains("cuda_under_opencl"));
  EXPECT_EQ(Json::parse(results_to_json(results_from_json(text, "explain"))).at("explanations"),
            stored);
}

TEST(ReleasedFormats, StudiesOfFormatOneOpenWhole) {
  const Study study = load_study("tests/data/format-1/study.toml", false);
  EXPECT_EQ(expand_cases(study.requests, builtin_catalogue(), {}).size(), 6U);
  const Publication& published = present(study.info.published);
  EXPECT_DOUBLE_EQ(published.times.at(0).times_s.at(0), 6.575e-6);
  EXPECT_EQ(published.findings.at(0).opcodes, Strings{"fma"});
}

TEST(ResultFiles, DamageAndNewerSchemasAreNamed) {
  const auto expect_refusal = [](const std::string& text, const std::string& words) {
    EXPECT_THAT([&] { results_from_json(text, "old.json"); },
                ThrowsMessage<InputError>(testing::AllOf(HasSubstr("old.json"), HasSubstr(words))));
  };
  expect_refusal(results_to_json(two_cases()).substr(0, 500), "damaged");
  expect_refusal(R"({"schema": 99})", "schema 99");
  Results twice = two_cases();
  twice.cases.push_back(twice.cases[0]);
  expect_refusal(results_to_json(twice), "twice");
  Results dangling = two_cases();
  dangling.cases.pop_back();
  expect_refusal(results_to_json(dangling), "fdtd/matched/opencl/18");
}

}  // namespace
}  // namespace twinkern::test
