#include "report/report.hpp"

#include "report/check_report.hpp"
#include "report/document/csv.hpp"
#include "report/run/findings.hpp"
#include "tests/support/program.hpp"
#include "tests/support/samples.hpp"

namespace twinkern::test {
namespace {

using testing::ContainsRegex;

Results crossover() {
  return sample_results(
      {sample_case("cuda", "matched", 18, 2e-6), sample_case("opencl", "matched", 18, 4e-6),
       sample_case("cuda", "tuned", 18, 1e-6), sample_case("opencl", "tuned", 18, 1e-6),
       sample_case("cuda", "matched", 8194, 1.1e-3), sample_case("opencl", "matched", 8194, 1e-3)});
}

TEST(Reports, TheTableShowsTimesRatioIntervalVerdictAndCounts) {
  const std::string text = report_results(crossover(), {});
  EXPECT_THAT(
      text, ContainsRegex("18 +2.000 us +4.000 us +0.500 +0.500-0.500 +faster +31, 33 +50%, 50%"));
  EXPECT_THAT(text, ContainsRegex("8194 +1.100 ms +1.000 ms +1.100 +1.100-1.100 +slower"));
  EXPECT_THAT(text,
              ContainsRegex("tuned +18 +0.500 +0.500-0.500 +faster +0.250 +0.250-0.250 +faster"));
  EXPECT_THAT(text, Not(HasSubstr("\x1b")));
  EXPECT_THAT(report_results(crossover(), {Format::table, true}), HasSubstr("\x1b["));
}

TEST(Reports, TheHostsShareIsWhatTheOperationsLeaveAndNeverNegative) {
  Results results = sample_results({sample_case("cuda", "matched", 18, 10e-6)});
  results.cases[0].operations = {{"dot", 3, 2e-6}};
  EXPECT_THAT(report_results(results, {.verbose = true}),
              ContainsRegex("launches and waits +4.000 us +40%"));
  results.cases[0].operations[0].calls = 6;
  EXPECT_THAT(report_results(results, {.verbose = true}),
              ContainsRegex("launches and waits +unresolved *\n"));
}

TEST(Reports, AChecksOutcomeStaysBesideItsToolHoweverLongTheId) {
  CheckResult check_result;
  check_result.id = "fft/tuned/cuda/size=4096/dimensions=1/batch=3/direction=inverse/signal=real";
  check_result.tool = "compute-sanitizer racecheck";
  check_result.status = Status::ok;
  EXPECT_THAT(report_check_results({check_result}, {}),
              HasSubstr(check_result.id + "  " + check_result.tool + "  clean\n"));
}

TEST(Reports, LatexMayBreakALongIdButNoUnit) {
  EXPECT_THAT(to_latex({Bullets{{"cg/tuned/matrix=laplace3d:200 at 5 GB/s"}}}),
              HasSubstr(R"(cg/\allowbreak{}tuned/\allowbreak{}matrix=laplace3d:200 at 5 GB/s)"));
}

TEST(Reports, AProfiledKernelWithoutASampleIsRankedByItsInstructions) {
  Results results = sample_results({sample_case("cuda", "matched", 18, 10e-6)});
  KernelProfile& kernel = results.cases[0].profile.emplace().kernels.emplace_back();
  for (const auto& [number, instructions] : {std::pair(5, 300), {7, 100}}) {
    LineProfile& line = kernel.lines.emplace_back();
    line.file = "k.cu";
    line.line = number;
    line.instructions = instructions;
  }
  EXPECT_THAT(report_results(results, {}),
              testing::AllOf(ContainsRegex("k.cu:5 +75%"), ContainsRegex("k.cu:7 +25%")));
}

TEST(Reports, EveryFormatHasTheSameFigures) {
  const Results results = crossover();
  EXPECT_THAT(report_results(results, {Format::markdown}),
              HasSubstr("| 18 | 2.000 us | 4.000 us | 0.500 | 0.500-0.500 | faster | 31, 33 |"));
  const std::string latex = report_results(results, {Format::latex});
  EXPECT_THAT(latex, HasSubstr("18 & 2.000 $\\mu$s & 4.000 $\\mu$s & 0.500 & 0.500-0.500 & faster "
                               "& 31, 33 & 50\\%, 50\\% \\\\"));
  EXPECT_THAT(latex, HasSubstr("\\% of peak"));
  const Strings lines = split(report_results(results, {Format::csv}), '\n');
  std::map<std::string, std::string> row;
  for (const std::string& name : split(lines.at(0), ','))
    row.emplace(name, split(lines.at(1), ',').at(row.size()));
  EXPECT_EQ(row["median_s"], "2e-06");
  EXPECT_EQ(row["against"], "fdtd/matched/opencl/18");
  EXPECT_EQ(row["verdict"], "faster");
  EXPECT_EQ(csv_line({"a,b", "say \"x\"", "c"}), "\"a,b\",\"say \"\"x\"\"\",c\n");
}

TEST(Reports, NoRatioIsShownWithoutAVerdict) {
  Results results = crossover();
  for (Comparison& comparison : results.comparisons) comparison.verdict = Verdict::not_comparable;
  for (const Format format : {Format::table, Format::csv}) {
    EXPECT_THAT(report_results(results, {format}),
                testing::AllOf(HasSubstr("not-comparable"), Not(HasSubstr("0.500")),
                               Not(HasSubstr("0.5,0.5"))));
  }
}

TEST(Reports, AWideTableIsContinuedWithinAHundredColumns) {
  Results results = crossover();
  for (CaseResult& result : results.cases)
    result.params["a_parameter_whose_name_is_so_long"] = result.params.at("size");
  for (const bool verbose : {false, true}) {
    const std::string text = report_results(results, {.verbose = verbose});
    for (const std::string& line : split(text, '\n')) EXPECT_LE(line.size(), 100U) << line;
    EXPECT_EQ(testing::Matches(ContainsRegex("\n  8194 [^\n]*50%, 50%"))(text), verbose) << text;
  }
}

Standing standing(FindingTest test, const Selector& where, const std::string& a,
                  const Strings& opcodes = {}) {
  const Results results = crossover();
  const Finding finding{"",
                        test,
                        where,
                        {{"api", {a}}},
                        {{"api", {a == "cuda" ? "opencl" : "cuda"}}},
                        "fdtd_ez",
                        opcodes,
                        {},
                        {},
                        {}};
  return rule_on(finding, ResultIndex(results)).standing;
}

TEST(Findings, AreDecidedByVerdictsInEitherDirection) {
  const Selector large{{"size", {"8194"}}};
  EXPECT_EQ(standing(FindingTest::faster, large, "opencl"), Standing::holds);
  EXPECT_EQ(standing(FindingTest::faster, large, "cuda"), Standing::does_not_hold);
  EXPECT_EQ(standing(FindingTest::faster, {}, "cuda"), Standing::in_part);
  EXPECT_EQ(standing(FindingTest::faster, {{"timer", {"events"}}}, "cuda"), Standing::not_tested);
  EXPECT_EQ(standing(FindingTest::not_always_faster, {}, "cuda"), Standing::holds);
  EXPECT_EQ(standing(FindingTest::not_always_faster, large, "opencl"), Standing::does_not_hold);
  EXPECT_EQ(standing(FindingTest::fewer_instructions, {}, "cuda"), Standing::holds);
  EXPECT_EQ(standing(FindingTest::fewer_instructions, {}, "cuda", {"fma"}),
            Standing::does_not_hold);
}

TEST(Findings, AWrongAnswerRefutesEqualResults) {
  Results results = crossover();
  Finding finding;
  finding.test = FindingTest::verified;
  EXPECT_EQ(rule_on(finding, ResultIndex(results)).standing, Standing::holds);
  results.cases[0].verification = Verification{1, 1e-14};
  EXPECT_EQ(rule_on(finding, ResultIndex(results)).standing, Standing::does_not_hold);
  results.cases[0].verification.reset();
  results.cases[0].unverified = "y is all zeros";
  EXPECT_EQ(rule_on(finding, ResultIndex(results)).standing, Standing::not_tested);
  results.cases[0].status = Status::failed;
  EXPECT_EQ(rule_on(finding, ResultIndex(results)).standing, Standing::does_not_hold);
}

TEST(Findings, ARatioHasADirectionAndAGapHasNone) {
  Results results = crossover();
  for (Comparison& comparison : results.comparisons) comparison.ratio = 0.8;
  const auto standing = [&](FindingTest test, const char* a, const char* b) {
    return rule_on({"", test, {}, {{"api", {a}}}, {{"api", {b}}}, "", {}, {1.2, 1.3}, {}, {}},
                   ResultIndex(results))
        .standing;
  };
  EXPECT_EQ(standing(FindingTest::ratio, "opencl", "cuda"), Standing::holds);
  EXPECT_EQ(standing(FindingTest::ratio, "cuda", "opencl"), Standing::does_not_hold);
  EXPECT_EQ(standing(FindingTest::gap, "cuda", "opencl"), Standing::holds);
  EXPECT_EQ(standing(FindingTest::gap, "cuda", "openmp"), Standing::not_tested);
}

TEST(Findings, RatesAndObservationsAreHeldAcrossProblemsOnAGpuAlone) {
  Results results = crossover();
  for (CaseResult& result : results.cases) {
    const bool is_large = param_of(result, "size") == "8194";
    result.metrics = Metrics{is_large ? 400.0 : 100.0, 0, {}};
    result.observations = {{"count", is_large ? 2 : 7}};
  }
  const Selector large{{"size", {"8194"}}};
  const Selector small{{"size", {"18"}}};
  const auto standing = [&](const Finding& finding) {
    return rule_on(finding, ResultIndex(results)).standing;
  };
  EXPECT_EQ(standing({"", FindingTest::rate, {}, large, small, "", {}, {3.9, 4.1}, "", {}}),
            Standing::holds);
  EXPECT_EQ(standing({"", FindingTest::rate, {}, small, large, "", {}, {3.9, 4.1}, "", {}}),
            Standing::does_not_hold);
  EXPECT_EQ(standing({"", FindingTest::spread, {}, {}, {}, "", {}, {3.9, 4.1}, "", {}}),
            Standing::holds);
  EXPECT_EQ(standing({"", FindingTest::spread, large, {}, {}, "", {}, {1, 9}, "", {}}),
            Standing::not_tested);
  EXPECT_EQ(standing({"", FindingTest::observed, {}, {}, {}, "", {}, {0, 3}, "count", {}}),
            Standing::in_part);
  const Finding two{"", FindingTest::observed, large, {}, {}, "", {}, {}, "count", {"2"}};
  EXPECT_EQ(standing(two), Standing::holds);
  for (CaseResult& result : results.cases) result.device = DeviceInfo();
  EXPECT_EQ(standing(two), Standing::not_tested);
}

TEST(Summary, HasARowForEachVariantWithItsRatesAndObservations) {
  std::vector<CaseResult> cases{sample_case("cuda", "tuned", 18, 1e-3),
                                sample_case("opencl", "tuned", 18, 2e-3),
                                sample_case("clblast", "clblast", 18, 4e-3)};
  for (CaseResult& result : cases) {
    result.summary = {Rate::flops, "A caption."};
    result.metrics = Metrics{0, 4 / result.time.value_or(Timing()).median_s, {}};
    result.observations = {{"ways", 7}};
  }
  const std::string text =
      report_results(results_from_json(results_to_json(sample_results(cases)), ""), {});
  EXPECT_THAT(text, ContainsRegex("18 +tuned +7 +4,000 +2,000"));
  EXPECT_THAT(text, ContainsRegex("18 +clblast +7 {8,}1,000"));
}

}  // namespace
}  // namespace twinkern::test
