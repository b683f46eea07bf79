#include "tests/support/browser.hpp"

#include "tests/support/many_cases.hpp"
#include "tests/support/stored_results.hpp"

namespace twinkern::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::SizeIs;

const std::string first_table = "#table-0 ";

class InBrowser : public WithResults {
 protected:
  void SetUp() override {
    if (!Browser::is_here()) GTEST_SKIP() << "there is no chromium";
    WithResults::SetUp();
    browser = std::make_unique<Browser>();
  }
  void TearDown() override {
    if (!browser) return;
    EXPECT_THAT(browser->errors, IsEmpty());
    EXPECT_THAT(browser->requests, testing::Each(testing::AnyOf(testing::EndsWith("/page.html"),
                                                                testing::EndsWith(".svg"))));
    EXPECT_THAT(browser->requests, testing::Each(testing::StartsWith("file://")));
  }

  void open(const std::string& results) const {
    const ProcessResult result = run("twinkern report " + results + " -o page.html");
    ASSERT_EQ(result.status, 0) << result.err;
    browser->open(path("page.html"));
  }
  void open_study() const { open(shell_word(absolute(Path("tests/data/h100/fdtd-apis/run")))); }

  /// Chooses a tab of the open row, and gives its text.
  [[nodiscard]] std::string tab(int number) const {
    browser->click(fmt::format("#code-tabs :nth-child({})", number));
    return browser->texts("#code-body").at(0);
  }
  [[nodiscard]] Strings column(int number) const {
    return browser->texts(fmt::format("{}td:nth-child({})", first_table, number));
  }

  std::unique_ptr<Browser> browser;
};

TEST_F(InBrowser, TablesSortByValueWhateverTheUnit) {
  open_study();
  const Strings by_size = column(1);
  ASSERT_THAT(by_size, SizeIs(11));
  browser->click(first_table + "th:nth-child(2)");
  EXPECT_EQ(column(1), by_size);
  browser->click(first_table + "th:nth-child(2)");
  EXPECT_EQ(column(1), Strings(by_size.rbegin(), by_size.rend()));
  browser->click(first_table + "th:nth-child(4)");
  EXPECT_EQ(column(4).front(), "0.952");
  browser->click(first_table + "tbody td");
  EXPECT_THAT(browser->texts("#code-title"), ElementsAre("fdtd matched, f64, size 258"));
  EXPECT_THAT(browser->texts("#code-tabs button"), ElementsAre("Case"));
}

TEST_F(InBrowser, AClickOnASourceLineMarksItsPtxAndSass) {
  ASSERT_EQ(
      run("twinkern profile sgemm --variant matched --size 32 --api cuda --no-ceilings -o lines" +
          on_cpu)
          .status,
      0);
  open("lines");
  const auto marked_in = [&](int pane) {
    return join(browser->texts(fmt::format(".listing section:nth-child({}) .linked", pane)), "\n");
  };
  EXPECT_THAT(marked_in(1), HasSubstr("sum += a_tile"));
  EXPECT_THAT(marked_in(3), HasSubstr("FFMA"));
  browser->click(".listing section:first-child div:has(+ .linked)");
  EXPECT_THAT(marked_in(1), HasSubstr("__syncthreads"));
  EXPECT_THAT(marked_in(2), HasSubstr("bar.sync"));
  EXPECT_THAT(marked_in(3), testing::AllOf(HasSubstr("BAR.SYNC"), Not(HasSubstr("FFMA"))));
}

TEST_F(InBrowser, ARowOpensItsOwnSourcePtxSassAndGraphs) {
  open("new");
  for (const auto& [row, size] : {std::pair(1, 18), std::pair(2, 8194)}) {
    browser->click(fmt::format("{}tbody tr:nth-child({}) td", first_table, row));
    EXPECT_THAT(tab(1), HasSubstr(fmt::format("fdtd/matched/opencl/size={}/", size)));
    EXPECT_THAT(tab(2), HasSubstr("get_global_id"));
    EXPECT_THAT(browser->texts(".diff td:nth-child(2) mark"), Contains("__device__"));
    EXPECT_THAT(tab(3), HasSubstr(fmt::format("%r1, {}", size - 1)));
    EXPECT_THAT(browser->texts(".changed td:nth-child(4)"), Contains("mov.b32 %r3, %envreg3"));
    EXPECT_THAT(tab(4), HasSubstr("DFMA"));
    EXPECT_THAT(tab(5), HasSubstr("What each store is computed from"));
    const Strings graphs = browser->value(
        "Promise.all(all('.graph img').map(e => e.decode().then(() => decodeURI(e.src))))");
    ASSERT_THAT(graphs, SizeIs(3));
    EXPECT_THAT(graphs[0], HasSubstr(fmt::format(">arg0[i+{}]<", size)));
    browser->click("#code-close");
    EXPECT_THAT(browser->texts("dialog"), IsEmpty());
  }
}

TEST_F(InBrowser, AnyTwoContendersOpenAsADiff) {
  std::filesystem::copy("examples/versions", path("versions"));
  ASSERT_EQ(run("twinkern run versions/blur.toml --size 1000 --no-ceilings -o out" + on_cpu).status,
            0);
  open("out");
  EXPECT_THAT(browser->texts("th[scope=row]"), ElementsAre("plain", "tiled", "port"));
  browser->click(".others summary");
  browser->click(".others tbody td");
  EXPECT_THAT(tab(2), testing::AllOf(HasSubstr("port: source/"), HasSubstr("tiled: source/"),
                                     HasSubstr("get_local_id")));
}

TEST_F(InBrowser, AChartIsSavedAsAFileThatStandsAlone) {
  browser->call("Emulation.setEmulatedMedia",
                {{"features", {{{"name", "prefers-color-scheme"}, {"value", "dark"}}}}});
  open("new");
  const std::string ink = "getComputedStyle(all('svg text')[0]).fill";
  EXPECT_EQ(browser->value(ink), "rgb(228, 233, 239)");
  const Strings labels = browser->texts(first_table + "figure:first-child text");
  const Path saved = browser->download(first_table + ".save");
  EXPECT_EQ(saved.filename(), "fdtd-matched-f64-time.svg");
  browser->open(saved);
  EXPECT_EQ(browser->value("document.documentElement.localName"), "svg");
  EXPECT_EQ(browser->texts("text"), labels);
  EXPECT_EQ(browser->value(ink), "rgb(31, 35, 40)");
}

TEST_F(InBrowser, ChartsAndTablesShowWithoutScriptsAndFitAPhone) {
  browser->call("Emulation.setScriptExecutionDisabled", {{"value", true}});
  browser->resize(360);
  open("old new " + shell_word(absolute(Path("tests/data/h100/fdtd-apis/run"))));
  EXPECT_THAT(browser->texts(".save"), IsEmpty());
  for (const std::string section : {"across", "times", "roofline", "why", "published"})
    EXPECT_THAT(browser->texts('#' + section + " svg"), Not(IsEmpty())) << section;
  EXPECT_THAT(column(1), ElementsAre("18", "8194"));
  EXPECT_LE(browser->value("document.documentElement.scrollWidth"), 360);
}

TEST_F(InBrowser, HostileNamesStayText) {
  const std::string name = "</script><!--<b class=\"planted\" onclick='a'>&lt;{}$(a)日本";
  write_file(path("new/source") / "<b class=planted>.cu", name + "\n\xFF\n");
  edit([&](Results& results) {
    results.study = {name, Publication{name,
                                       name,
                                       {{name, name, "cuda", "f64", {18}, {1e-6}, name}},
                                       {{name, {}, {}, {}, {}, {}, {}, {}, {}, {}}}}};
    results.cases[0].summary = {Rate::bytes, name};
    results.command = {name};
    results.started = results.machine.cpu = results.machine.devices[0].name = name;
    results.explanations[0].sentences = {name};
    for (CaseResult& result : results.cases) {
      result.workload = result.variant = name;
      result.params[name] = name + result.group;
      result.kernels[0].source = "source/<b class=planted>.cu";
      result.kernels[0].producer = result.reason = name;
      if (result.time) result.time->iteration = name;
    }
    results.cases.back().status = Status::failed;
    results.cases.back().time.reset();
  });
  open("new old");
  const std::string planted = "all('.planted, [onclick]').length";
  EXPECT_EQ(browser->value(planted), 0);
  EXPECT_THAT(browser->texts("#problems pre"), ElementsAre(name));
  EXPECT_THAT(browser->texts(first_table + "th"), Contains(name));
  browser->click(first_table + "tbody td");
  for (int number = 1; number <= 5; ++number) {
    const std::string text = tab(number);
    EXPECT_EQ(text.find(name) != std::string::npos, number <= 3) << number;
    EXPECT_EQ(browser->value(planted), 0);
  }
  const std::string page = read_file(path("page.html"));
  const std::size_t data = page.find("{\"facts\"");
  EXPECT_EQ(page.substr(page.find('<', data) - 2, 11), "]}</script>");
}

TEST_F(InBrowser, ThePageRefusesToLoadEvenAFileBesideIt) {
  write_file(path("beside.svg"), R"(<svg xmlns="http://www.w3.org/2000/svg"/>)");
  open("new");
  EXPECT_EQ(browser->value("new Promise(done => Object.assign(new Image(), {src: 'beside.svg', "
                           "onload: () => done('loaded'), onerror: () => done('refused')}))"),
            "refused");
  EXPECT_THAT(std::exchange(browser->errors, {}), Contains(HasSubstr("Content Security Policy")));
}

TEST_F(InBrowser, TenThousandCasesArePagedSortedFilteredAndOpened) {
  write_many_cases(path("many"), 10000, false);
  open("many");
  EXPECT_THAT(browser->texts(".tile"), Contains("10,000of 10,000 cases verified"));
  EXPECT_THAT(column(1), SizeIs(50));
  browser->click(first_table + ".paging button");
  EXPECT_THAT(column(1), SizeIs(550));
  for (int click = 0; click < 2; ++click) browser->click(first_table + "th");
  EXPECT_EQ(column(1).at(0), "1516386");
  browser->click(first_table + "input");
  browser->call("Input.insertText", {{"text", "1500514 faster"}});
  EXPECT_THAT(column(1), ElementsAre("1500514"));
  browser->click(first_table + "tbody tr:not([hidden]) td");
  EXPECT_THAT(tab(1), HasSubstr("size=514/precision=f64/round=75"));
}

}  // namespace
}  // namespace twinkern::test
