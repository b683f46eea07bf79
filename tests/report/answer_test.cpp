// These tests cover the sentences with which a run's report begins, and the length of that report.
#include "report/report.hpp"
#include "tests/support/program.hpp"
#include "tests/support/samples.hpp"

namespace twinkern::test {
namespace {

using testing::StartsWith;

Results two_apis(double cuda_s, double opencl_s) {
  return sample_results(
      {sample_case("cuda", "matched", 18, cuda_s), sample_case("opencl", "matched", 18, opencl_s)});
}

std::string unwrapped_report(const Results& results) {
  return replace_all(report_results(results, {}), "\n", " ");
}

TEST(Answer, RulesOutARegressionOnlyWhereTheIntervalDoes) {
  Against against{.fail_above = 0.03, .outcome = AgainstOutcome::passed};
  against.changes = {{.id = "k", .ratio = 1.01, .low = 1.0, .high = 1.02}};
  EXPECT_THAT(against_conclusion(against), StartsWith("No regression against"));
  against.changes[0].high = 1.5;
  EXPECT_THAT(against_conclusion(against), StartsWith("No regression shown or ruled out against"));
}

TEST(Answer, SaysRightAndThenWhichIsFasterByHowMuch) {
  EXPECT_THAT(unwrapped_report(two_apis(4e-6, 5e-6)),
              StartsWith("The kernels are right: CUDA and OpenCL match the CPU reference. CUDA is "
                         "faster: OpenCL takes 25% longer (95% interval: 25% to 25%)."));
  EXPECT_THAT(unwrapped_report(two_apis(5e-6, 4e-6)),
              HasSubstr("OpenCL is faster: CUDA takes 25% longer"));
  EXPECT_THAT(unwrapped_report(two_apis(9e-6, 3e-6)), HasSubstr("CUDA takes 3.00 times as long"));
  EXPECT_THAT(unwrapped_report(two_apis(4e-6, 4e-6)),
              HasSubstr("CUDA and OpenCL are equally fast"));
}

TEST(Answer, CountsTheVerdictsOfASweep) {
  std::vector<CaseResult> cases;
  for (const auto& [size, opencl_s] :
       {std::pair(18, 1.5e-3), {34, 1.1e-3}, {66, 1e-3}, {130, 0.8e-3}}) {
    cases.push_back(sample_case("cuda", "matched", size, 1e-3));
    cases.push_back(sample_case("opencl", "matched", size, opencl_s));
  }
  EXPECT_THAT(unwrapped_report(sample_results(cases)),
              HasSubstr("CUDA is faster in 2 of 4 comparisons, where OpenCL takes up to 50% "
                        "longer. OpenCL is faster in 1, where CUDA takes 25% longer. They are "
                        "equally fast in 1."));
}

TEST(Answer, ComparesTheVariantsOfOneApi) {
  const Results results = sample_results(
      {sample_case("cuda", "matched", 18, 3e-6), sample_case("cuda", "tuned", 18, 2e-6)});
  EXPECT_THAT(unwrapped_report(results),
              HasSubstr("Variant tuned is faster: variant matched takes 50% longer"));
}

TEST(Answer, NeverSaysRightWhereACaseFailedOrWasNotVerified) {
  const auto with_opencl = [](const std::function<void(CaseResult&)>& edit) {
    CaseResult opencl = sample_case("opencl", "matched", 18, 1e-6);
    edit(opencl);
    if (opencl.status != Status::ok) opencl.time.reset();
    return unwrapped_report(sample_results({sample_case("cuda", "matched", 18, 1e-6), opencl}));
  };
  EXPECT_THAT(with_opencl([](CaseResult& result) {
                result.status = Status::failed;
                result.verification = Verification{1, 0};
              }),
              StartsWith("OpenCL is WRONG."));
  EXPECT_THAT(with_opencl([](CaseResult& result) { result.status = Status::failed; }),
              StartsWith("OpenCL FAILED to run."));
  EXPECT_THAT(with_opencl([](CaseResult& result) { result.status = Status::skipped; }),
              StartsWith("NOT VERIFIED"));
  EXPECT_THAT(with_opencl([](CaseResult& result) { result.unverified = "y is all zeros"; }),
              StartsWith("NOT VERIFIED"));
}

TEST(Answer, OneCaseIsShortAndVerboseHasTheRest) {
  const Results results = two_apis(4e-6, 5e-6);
  const std::string brief = report_results(results, {}, "Next: twinkern explain fdtd");
  EXPECT_LE(std::ranges::count(brief, '\n'), 15) << brief;
  for (const char* word : {"stamps", "roof", "How to read this", "Checked"})
    EXPECT_THAT(brief, Not(HasSubstr(word)));
  for (const Style& style : {Style{.verbose = true}, Style{Format::markdown}}) {
    EXPECT_THAT(report_results(results, style), HasSubstr("How to read this"));
    EXPECT_THAT(report_results(results, style), HasSubstr("Checked against the CPU reference"));
  }
}

}  // namespace
}  // namespace twinkern::test
