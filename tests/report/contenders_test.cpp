#include <fmt/core.h>

#include <set>

#include "core/analysis/changes.hpp"
#include "report/html/charts/canvas.hpp"
#include "report/html/page.hpp"
#include "report/report.hpp"
#include "report/run/findings.hpp"
#include "runner/store/stored_diffs.hpp"
#include "tests/support/program.hpp"
#include "tests/support/samples.hpp"

namespace twinkern::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;

/// Gives the CUDA contenders v1, v2 and so on, with these times in milliseconds.
std::vector<CaseResult> listed_cases(const std::vector<double>& times_ms, int size = 18) {
  std::vector<CaseResult> cases;
  for (const double time_ms : times_ms) {
    CaseResult& result = cases.emplace_back(sample_case("cuda", "matched", size, time_ms / 1000));
    result.contender_place = cases.size();
    result.contender = fmt::format("v{}", cases.size());
    result.id = fmt::format("fdtd/matched/{}/{}", result.contender, size);
  }
  return cases;
}

void set_compile_label(CaseResult& result, const std::string& name, const std::string& value) {
  result.params[name] = value;
  result.id += fmt::format("/{}={}", name, value);
}

std::string text_for(const std::vector<CaseResult>& cases, Format format = Format::table) {
  return report_results(sample_results(cases), {format});
}

std::string page_for(const std::vector<std::vector<CaseResult>>& all) {
  std::vector<StoredRun> runs;
  runs.reserve(all.size());
  for (const auto& cases : all) runs.push_back({sample_results(cases), "nowhere/results.json"});
  const std::string page = html::write_page(runs, {stored_listing}).text;
  return page.substr(0, page.find("</main>")).substr(page.find("<main>"));
}

TEST(ContenderReports, FiveVersionsHaveTheirRatiosToTheReferenceInOneTable) {
  const std::vector cases = listed_cases({2, 1, 4, 2, 1.6});
  const std::string text = text_for(cases);
  EXPECT_THAT(text, HasSubstr("  size  contender      time  reference     interval  verdict        "
                              "     instructions  peak\n"
                              "    18  v1         2.000 ms                          reference      "
                              "               31   50%\n"
                              "    18  v2         1.000 ms      0.500  0.500-0.500  faster     "
                              "fastest            31   50%\n"
                              "    18  v3         4.000 ms      2.000  2.000-2.000  slower         "
                              "               31   50%\n"
                              "    18  v4         2.000 ms      1.000  1.000-1.000  same           "
                              "               31   50%\n"
                              "    18  v5         1.600 ms      0.800  0.800-0.800  faster         "
                              "               31   50%\n"));
  EXPECT_THAT(text, Not(HasSubstr("API")));
  EXPECT_THAT(text_for(cases, Format::csv),
              AllOf(HasSubstr(",verdict,contender\n"), HasSubstr(",,,,,v1\n"),
                    HasSubstr(",fdtd/matched/v1/18,2,2,2,slower,v3\n")));
  EXPECT_THAT(
      page_for({cases}),
      AllOf(HasSubstr("v2 fastest</span>"), HasSubstr("slower than v1</span>  (ratio 2.000)"),
            HasSubstr("<b>2</b><span>faster than the reference"),
            HasSubstr(">v5</th><td>1.600 ms</td><td>0.800</td>"),
            HasSubstr("Any two: 6 other pairs"),
            HasSubstr("v3 / v2</td><td>4.000 ms</td><td>1.000 ms</td><td>4.000</td>")));
}

TEST(ContenderReports, AReversedComparisonKeepsItsIntervalInOrder) {
  const Comparison turned = reversed(Comparison{"a", "b", 0.5, 0.4, 0.8, Verdict::faster});
  EXPECT_EQ(std::tuple(turned.a, turned.ratio, turned.low, turned.high, turned.verdict),
            std::tuple("b", 2, 1.25, 2.5, Verdict::slower));
}

TEST(ContenderReports, NoneIsFastestUnlessItBeatsAllTheOthers) {
  const std::vector cases = listed_cases({2, 1, 1.002});
  EXPECT_THAT(text_for(cases), Not(HasSubstr("fastest")));
  EXPECT_THAT(page_for({cases}), HasSubstr("none shown to be fastest"));
  EXPECT_THAT(text_for(listed_cases({2})), AllOf(HasSubstr("2.000 ms"), Not(HasSubstr("fastest"))));
}

TEST(ContenderReports, AStandInIsNamedAndStaysOutOfTheReferencesChart) {
  std::vector cases = listed_cases({2, 1, 4});
  cases[0].status = Status::failed;
  cases[0].time.reset();
  std::ranges::copy(listed_cases({2, 1, 3}, 66), std::back_inserter(cases));
  EXPECT_THAT(text_for(cases),
              AllOf(ContainsRegex("18 +v1 +failed"), ContainsRegex("v2 +1.000 ms +stand-in"),
                    ContainsRegex("v3 +4.000 ms +4.000 +4.000-4.000 +slower +v2")));
  EXPECT_THAT(page_for({cases}),
              AllOf(HasSubstr("slower than v2</span> at size 18 (ratio 4.000)"),
                    HasSubstr("v3, size 66: 1.500"), Not(HasSubstr("v3, size 18: 4.000 (")),
                    HasSubstr("<b>1</b><span>slower than the reference")));
}

TEST(ContenderReports, EachSettingIsSetAgainstTheReferenceThatWasCompiledAlike) {
  std::vector cases = listed_cases({2, 1, 3});
  set_compile_label(cases[2], "arch", "sm_80");
  for (CaseResult result : listed_cases({8, 2})) {
    set_compile_label(result, "options", "-G");
    cases.push_back(result);
  }
  EXPECT_THAT(
      text_for(cases, Format::markdown),
      AllOf(HasSubstr("| v1 | default | -G | 8.000 ms |  |  | reference |"),
            HasSubstr(
                "| v2 | default | -G | 2.000 ms | 0.250 | 0.250-0.250 | faster | v1, options -G |"),
            HasSubstr("| v3 | sm\\_80 | default | 3.000 ms | 1.500 | 1.500-1.500 | slower | v1, "
                      "default |")));
}

TEST(ContenderReports, TwoDevicesHaveTheirNamesAndNoRatio) {
  std::vector cases = listed_cases({2, 1});
  DeviceInfo other = sample_card("cuda");
  other.name = "Second card";
  other.selector = other.named_as = "1";
  cases[1].device = other;
  EXPECT_THAT(text_for(cases), AllOf(ContainsRegex("v1 +2.000 ms +Card "),
                                     ContainsRegex("v2 +1.000 ms +Second card +not-comparable"),
                                     Not(HasSubstr("fastest"))));
  EXPECT_THAT(page_for({cases}), AllOf(HasSubstr("1.000 ms</td><td class=\"l\">Second card<"),
                                       HasSubstr(">v2 on Second card<"), Not(HasSubstr("0.500"))));
}

TEST(ContenderReports, TwelveHaveTheirOwnColoursAndKeepThemAcrossRuns) {
  std::set<std::size_t> colours;
  for (std::size_t i = 0; i < 12; ++i) colours.insert(html::colour_of({"", i}));
  EXPECT_EQ(colours.size(), 12U);
  std::vector fewer = listed_cases({1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 24});
  fewer.erase(fewer.begin() + 1, fewer.end() - 1);
  const std::string page = page_for({listed_cases({1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}), fewer});
  EXPECT_THAT(page, AllOf(HasSubstr(R"(class="k13">v12</th><td>12.00 ms)"),
                          HasSubstr(R"(class="k13">v12</th><td>24.00 ms)"),
                          ContainsRegex(">v12</td><td [^>]*>12.00 ms</td><td [^>]*>12.0</td>")));
  EXPECT_LT(page.find(">v9</th>"), page.find(">v10</th>"));
}

TEST(ContenderReports, ALabelStaysTextInEveryFormat) {
  std::vector cases = listed_cases({2, 1, 3});
  cases[0].contender = "=<b> & 5%|_$ é";
  EXPECT_THAT(text_for(cases), HasSubstr("=<b> & 5%|_$ é  2.000 ms"));
  EXPECT_THAT(text_for(cases, Format::markdown), HasSubstr(R"(| =\<b> \& 5%\|\_\$ é |)"));
  EXPECT_THAT(text_for(cases, Format::latex),
              HasSubstr(R"(=\textless{}b\textgreater{} \& 5\%\textbar{}\_\$ é &)"));
  EXPECT_THAT(text_for(cases, Format::csv), HasSubstr(",'=<b> & 5%|_$ é\n"));
  EXPECT_THAT(page_for({cases}),
              AllOf(HasSubstr("than =&lt;b&gt; &amp; 5%|_$ é<"), Not(HasSubstr("=<b>"))));
}

TEST(ContenderReports, FindingsSelectByContender) {
  const Results results = sample_results(listed_cases({2, 1, 3}));
  const auto ruling = [&](const char* a, const char* b) {
    return rule_on({"",
                    FindingTest::faster,
                    {},
                    {{"contender", {a}}},
                    {{"contender", {b}}},
                    "",
                    {},
                    {},
                    "",
                    {}},
                   ResultIndex(results));
  };
  EXPECT_EQ(ruling("v2", "v1").standing, Standing::holds);
  EXPECT_EQ(ruling("v3", "v1").standing, Standing::does_not_hold);
  EXPECT_EQ(ruling("v2", "w1").standing, Standing::not_tested);
  EXPECT_EQ(ruling("v2", "w1").evidence, "no case of this run has contender = w1");
}

TEST(ContenderReports, AnyContenderOfOneRunIsMatchedWithAnyOfAnother) {
  const Results before = sample_results(listed_cases({2, 1}));
  std::vector cases = listed_cases({2, 1, 3});
  set_compile_label(cases[2], "arch", "sm_80");
  const Results after = sample_results(cases);
  const Changes changes = compare_runs(before, after, 0.03, ContenderChoice{"v1", "v3"});
  ASSERT_EQ(changes.cases.size(), 1U);
  EXPECT_DOUBLE_EQ(present(changes.cases[0].ratio).median, 1.5);
  EXPECT_THAT(changes.cases[0].differences, testing::ElementsAre("arch was not set, and is sm_80"));
  EXPECT_TRUE(changes.only_before.empty() && changes.only_after.empty());

  // Of two settings, neither is more the old case's match than the other.
  set_compile_label(cases.emplace_back(listed_cases({2, 1, 3})[2]), "arch", "sm_90");
  const Results sweep = sample_results(cases);
  EXPECT_EQ(compare_runs(before, sweep, 0.03, ContenderChoice{"v1", "v3"}).only_after.size(), 2U);
}

}  // namespace
}  // namespace twinkern::test
