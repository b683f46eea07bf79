#include "report/html/page.hpp"

#include <fmt/core.h>

#include "report/html/charts/scale.hpp"
#include "report/run/index.hpp"
#include "runner/store/stored_diffs.hpp"
#include "tests/support/program.hpp"
#include "tests/support/samples.hpp"

namespace twinkern::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;

/// Gives the part of the page that shows without a click.
std::string main_of(const std::vector<Results>& all) {
  std::vector<StoredRun> runs;
  runs.reserve(all.size());
  for (const Results& results : all) runs.push_back({results, "nowhere/results.json"});
  const std::string page = html::write_page(runs, {stored_listing}).text;
  return page.substr(page.find("<main>"), page.find("</main>") - page.find("<main>"));
}

std::string section_of(const std::string& page, const std::string& id) {
  const std::size_t start = page.find("<section id=\"" + id + '"');
  return page.substr(start, page.find("</section>", start) - start);
}

std::size_t occurrences(const std::string& text, const std::string& part) {
  return (text.size() - replace_all(text, part, "").size()) / part.size();
}

std::string main_after(const std::function<void(CaseResult&)>& edit) {
  std::vector cases{
      sample_case("cuda", "matched", 18, 2e-6), sample_case("opencl", "matched", 18, 4e-6),
      sample_case("cuda", "matched", 8194, 1.1e-3), sample_case("opencl", "matched", 8194, 1e-3)};
  std::ranges::for_each(cases, edit);
  return main_of({sample_results(cases)});
}

TEST(Page, TheVerdictsComeFirstAndNameTheFasterApi) {
  const std::string page = main_after([](CaseResult&) {});
  EXPECT_THAT(page.substr(0, page.find("<svg")),
              AllOf(HasSubstr("CUDA faster</span> at size 18 (ratio 0.500)"),
                    HasSubstr("OpenCL faster</span> at size 8194 (ratio 1.100)"),
                    HasSubstr("<b>4</b><span>of 4 cases verified")));
  EXPECT_THAT(page, HasSubstr("<td>18</td><td>2.000 µs</td><td>4.000 µs</td><td>0.500</td>"));
}

TEST(Page, EmulatedTimesGetNoRatioVerdictOrRooflineEvenIfTheFileHasOne) {
  Results results = sample_results(
      {sample_case("cuda", "matched", 18, 2e-6), sample_case("opencl", "matched", 18, 4e-6)});
  for (CaseResult& result : results.cases) {
    if (result.device) result.device->kind = DeviceKind::emulated;
  }
  const std::string page = main_of({results});
  EXPECT_THAT(
      page.substr(0, page.find(R"(id="notes")")),
      AllOf(HasSubstr(">not comparable<"), HasSubstr("time, not comparable between the APIs"),
            Not(HasSubstr("0.500")), Not(HasSubstr("faster<")), Not(HasSubstr("Roofline"))));
}

TEST(Page, TheAxisIsWhicheverIntegerVaries) {
  const std::string page = main_after([](CaseResult& result) {
    result.params["n"] = result.params.extract("size").mapped();
    result.params["block"] = "auto";
    result.params["depth"] = 3;
  });
  EXPECT_THAT(page, AllOf(HasSubstr(">n (log scale)</text>"), HasSubstr("at n 18"),
                          HasSubstr("block auto, depth 3")));
}

TEST(Page, WithoutOneTheChartsAreBars) {
  const std::string page = main_after([](CaseResult& result) {
    result.params["layout"] = param_of(result, "size") == "18" ? "rows" : "tiles";
    result.params.erase("size");
  });
  EXPECT_THAT(page, AllOf(HasSubstr(">OpenCL, layout rows</text>"),
                          HasSubstr(">1.100 (1.100-1.100), OpenCL faster</text>")));
}

TEST(Page, ACaseWithoutRatesOrACheckIsShownSo) {
  const std::string page = main_after([](CaseResult& result) {
    result.metrics = Metrics();
    result.verification.reset();
  });
  EXPECT_THAT(page, AllOf(Not(HasSubstr("Roofline")), Not(HasSubstr("GB/s")),
                          HasSubstr("<b>0</b><span>of 4 cases verified"),
                          HasSubstr(R"(<td class="bad">not verified</td>)")));
}

TEST(Page, AFailedCaseKeepsItsRowItsTwinsTimeAndItsLog) {
  const std::string page = main_after([](CaseResult& result) {
    if (result.api == "cuda") return;
    result.status = Status::failed;
    result.time.reset();
    result.reason = "a.cl:3: error\n  x < y;\n    ^";
  });
  EXPECT_THAT(page, AllOf(HasSubstr(R"(<td>2.000 µs</td><td class="bad">failed</td>)"),
                          HasSubstr("OpenCL failed</span> at size 18 to 8194"),
                          HasSubstr("<pre>a.cl:3: error\n  x &lt; y;\n    ^</pre>")));
}

TEST(Page, EachSettingHasARowBesideItsTwinAndAFailedOneToo) {
  std::vector cases{sample_case("opencl", "matched", 18, 4e-6)};
  for (const int arch : {60, 70, 80}) {
    CaseResult& result = cases.emplace_back(sample_case("cuda", "matched", 18, arch * 1e-7));
    result.params["arch"] = "compute_" + std::to_string(arch);
    result.id += std::to_string(arch);
  }
  cases.back().status = Status::failed;
  cases.back().time.reset();
  EXPECT_THAT(main_of({sample_results(cases)}),
              AllOf(HasSubstr("60 / default</td><td>6.000 µs</td><td>4.000 µs</td><td>1.500<"),
                    HasSubstr("70 / default</td><td>7.000 µs</td><td>4.000 µs</td><td>1.750<"),
                    HasSubstr("80 / default</td><td class=\"bad\">failed</td><td>4.000 µs<"),
                    HasSubstr("<td>7.000 µs</td><td>6.000 µs</td><td>1.167<")));
}

TEST(Page, RunsStandSideBySideWithWhatEachHas) {
  Results other = sample_results({sample_case("opencl", "matched", 18, 8e-6)});
  other.machine.devices = {sample_card("opencl")};
  other.machine.devices[0].name = "Other";
  const std::string page = main_of({sample_results({sample_case("cuda", "matched", 18, 2e-6),
                                                    sample_case("opencl", "matched", 18, 4e-6)}),
                                    other});
  EXPECT_THAT(section_of(page, "across"),
              AllOf(HasSubstr(">OpenCL, Other</text>"), HasSubstr(">8.000 µs</td>"),
                    HasSubstr(">0.500</td>"), Not(HasSubstr("0.250"))));
  EXPECT_THAT(main_of({other}), HasSubstr("OpenCL only"));
  EXPECT_THAT(main_of({Results()}), HasSubstr("Incomplete"));
}

TEST(Page, TwoRunsBeginWithTheirTimesAndQuotients) {
  const auto run_on = [](const char* card, double scale) {
    Results results = sample_results({sample_case("cuda", "matched", 18, 2e-6),
                                      sample_case("cuda", "matched", 8194, 3e-3 * scale),
                                      sample_case("cuda", "tuned", 18, 5e-6 * scale)});
    for (DeviceInfo& device : results.machine.devices) device.name = card;
    for (CaseResult& result : results.cases) result.device = results.machine.devices[0];
    return results;
  };
  Results newer = run_on("New", 0.5);
  const std::string page = main_of({run_on("Old", 1), newer});
  EXPECT_EQ(page.find("<section"), page.find(R"(<section id="quotients")"));
  EXPECT_THAT(
      section_of(page, "quotients"),
      AllOf(
          HasSubstr("above 1, New is faster"), HasSubstr("All 3 cases"),
          HasSubstr(
              R"(size 8194</td><td>3.000 ms</td><td>1.500 ms</td><td class="notable">2.000</td><td>1.000 to 2.000 in 2 cases)")));

  newer.cases.resize(1);
  newer.cases[0].params["block"] = "32x8";
  newer.cases[0].kernels[0].source = "source/other.cu";
  Timing time = present(newer.cases[0].time);
  time.timer = Timer::wall;
  newer.cases[0].time = time;
  newer.comparisons.clear();
  EXPECT_THAT(section_of(main_of({run_on("Old", 1), newer}), "quotients"),
              AllOf(HasSubstr("the timers differ, block differs, the source differs"),
                    Not(HasSubstr("1.000"))));
  DeviceInfo emulator = sample_card("cuda");
  emulator.kind = DeviceKind::emulated;
  newer.cases[0].device = emulator;
  EXPECT_THAT(section_of(main_of({run_on("Old", 1), newer}), "quotients"),
              HasSubstr("no times to compare"));
}

TEST(Page, TheTilesCountTheVerdictsOfEveryTimer) {
  const std::string page = main_after([](CaseResult& result) {
    if (result.time && param_of(result, "size") == "18") result.time->timer = Timer::wall;
  });
  EXPECT_THAT(page, AllOf(HasSubstr("<b>1</b><span>CUDA faster<"),
                          HasSubstr("<b>1</b><span>OpenCL faster<"),
                          HasSubstr("1 by the GPU clock timer and 1 by the host's clock")));
}

TEST(Page, OneFaultAtManySizesIsOneEntry) {
  std::vector<CaseResult> cases;
  for (const int size : {16, 100, 200, 300}) {
    for (const std::string api : {"cuda", "opencl"}) {
      CaseResult& result = cases.emplace_back(sample_case(api, "matched", size, 1e-6));
      if (size == 16) continue;
      const Mismatch mismatch{.buffer = "y",
                              .against = "",
                              .count = 4,
                              .of = 1000,
                              .pattern = size == 100 ? "" : fmt::format("All lie in row {}.", size),
                              .contender = api == "cuda" ? "opencl" : "cuda"};
      result.verification = Verification{1, 0, "", "", mismatch};
      result.reason = fmt::format("wrong answer: y differs.\n{}\nNext: twinkern check --size {}",
                                  mismatch.pattern, size);
      result.status = Status::failed;
      result.time.reset();
    }
    CaseResult& skipped = cases.emplace_back(sample_case("cuda", "tuned", size, 1e-6));
    skipped.status = Status::skipped;
    skipped.reason = fmt::format("it needs {} GiB", size);
    skipped.time.reset();
  }
  const std::string problems = section_of(main_of({sample_results(cases)}), "problems");
  EXPECT_EQ(occurrences(problems, R"(class="fault")"), 2U);
  EXPECT_EQ(occurrences(problems, "wrong answer"), 1U);
  EXPECT_EQ(occurrences(problems, "All lie in row"), 1U);
  EXPECT_THAT(problems, AllOf(HasSubstr("CUDA and OpenCL disagree, in 6 cases"),
                              HasSubstr("It fails at size 100, 200, 300. It passes at size 16."),
                              HasSubstr("<code>twinkern check --size 200</code>"),
                              HasSubstr("it needs 300 GiB")));
}

Strings labels_along(const html::Scale& scale) {
  Strings labels;
  for (const html::Tick& tick : scale.ticks()) labels.push_back(tick.label);
  return labels;
}

TEST(Page, TicksSayExactlyWhatTheyMark) {
  using html::Unit;
  const html::Scale times({2e-6, 3e-3}, Unit::seconds, 200, 0);
  EXPECT_THAT(labels_along(times), ElementsAre("10 µs", "100 µs", "1 ms"));
  EXPECT_NEAR(times(1e-4), (times(1e-5) + times(1e-3)) / 2, 1e-9);
  EXPECT_THAT(labels_along({{1000, 65536, 1048577, 1e9}, Unit::count, 0, 400}),
              ElementsAre("1000", "64Ki", "1048577", "1G"));
  EXPECT_THAT(labels_along({{5e-6, 5.1e-6}, Unit::seconds, 200, 0}).at(0), "0");
}

}  // namespace
}  // namespace twinkern::test
