#include "tests/support/browser.hpp"

#include "core/util/enums.hpp"
#include "report/document/csv.hpp"
#include "report/run/index.hpp"
#include "tests/support/many_cases.hpp"
#include "tests/support/stored_results.hpp"

namespace twinkern::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::SizeIs;

const std::string first_table = "#table-0 ";

class InBrowser : public WithResults, public testing::WithParamInterface<BrowserKind> {
 protected:
  void SetUp() override {
    if (const std::string why = why_absent(GetParam()); !why.empty()) GTEST_SKIP() << why;
    WithResults::SetUp();
  }
  void TearDown() override {
    if (!browser) return;
    EXPECT_THAT(browser->errors, IsEmpty());
    EXPECT_THAT(browser->requests, testing::Each(testing::AnyOf(testing::EndsWith("/page.html"),
                                                                testing::EndsWith(".svg"))));
    EXPECT_THAT(browser->requests, testing::Each(testing::StartsWith("file://")));
  }

  void open(const std::string& results, const BrowserOptions& options = {}) {
    const ProcessResult result = run("twinkern report " + results + " -o page.html");
    ASSERT_EQ(result.status, 0) << result.err;
    browser = std::make_unique<Browser>(GetParam(), options);
    browser->open(path("page.html"));
  }
  void open_study() { open(shell_word(absolute(Path("tests/data/h100/fdtd-apis/run")))); }

  /// Chooses a tab of the open row, and gives its text.
  [[nodiscard]] std::string tab(int number) const {
    browser->click(fmt::format("#code-tabs :nth-child({})", number));
    return browser->texts("#code-body").at(0);
  }
  [[nodiscard]] Strings column(int number) const {
    return browser->texts(fmt::format("{}td:nth-child({})", first_table, number));
  }

  [[nodiscard]] bool dialog_comes_to_be(const std::string& state) const {
    return browser->comes_true(fmt::format("all('dialog')[0].open === {}", state == "open"));
  }
  /// Presses a button that copies, and gives what it has put on the clipboard.
  [[nodiscard]] std::string copied_by(const std::string& button) const {
    browser->click(button);
    EXPECT_TRUE(browser->comes_true("all('" + button + "')[0].textContent === 'Copied'"));
    return browser->pasted();
  }

  std::unique_ptr<Browser> browser;
};

INSTANTIATE_TEST_SUITE_P(Report, InBrowser,
                         testing::Values(BrowserKind::chromium, BrowserKind::firefox),
                         [](const auto& each) { return name_of(each.param); });

TEST_P(InBrowser, TablesSortByValueWhateverTheUnit) {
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

TEST_P(InBrowser, AClickOnASourceLineMarksItsPtxAndSass) {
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

TEST_P(InBrowser, ARowOpensItsOwnSourcePtxSassAndGraphs) {
  open("new");
  for (const auto& [row, size] : {std::pair(1, 18), std::pair(2, 8194)}) {
    browser->click(fmt::format("{}tbody tr:nth-child({}) td", first_table, row));
    EXPECT_THAT(tab(1), HasSubstr(fmt::format("fdtd/matched/opencl/size={}/", size)));
    EXPECT_THAT(tab(2), HasSubstr("get_global_id"));
    EXPECT_THAT(browser->texts(".diff td:nth-child(2) i"), Contains(HasSubstr("__device__")));
    EXPECT_TRUE(
        browser->value("const top = all('[data-opening]')[0].getBoundingClientRect().top;"
                       "top > all('.diff th')[0].getBoundingClientRect().bottom && top < 300"));
    EXPECT_THAT(browser->texts("[data-opening]"), ElementsAre(HasSubstr("void fdtd_")));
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

  // Closing leaves no entry in the history, and Back closes the dialog without leaving the page.
  EXPECT_TRUE(browser->comes_true("history.state === null"));
  browser->click(first_table + "tbody td");
  ASSERT_TRUE(dialog_comes_to_be("open"));
  browser->go(-1);
  EXPECT_TRUE(dialog_comes_to_be("closed"));
  browser->go(1);
  EXPECT_TRUE(dialog_comes_to_be("open"));
  browser->click("#code-tabs :first-child");
  browser->press_escape();
  EXPECT_TRUE(browser->comes_true("history.state === null"));
}

TEST_P(InBrowser, AWrongPortLeadsToItsOneDifferenceAndOneSideIsCopied) {
  std::filesystem::copy("examples/saxpy", path("saxpy"));
  write_file(path("saxpy/saxpy.cl"),
             replace_all(read_file(path("saxpy/saxpy.cl")), "+ y[i]", "- y[i]"));
  ASSERT_EQ(
      run("twinkern run saxpy/saxpy.toml --size 100,200 --no-ceilings -o out" + on_cpu).status, 1);
  open("out");
  EXPECT_THAT(browser->texts("#problems pre"), ElementsAre(HasSubstr("y differs")));
  EXPECT_THAT(copied_by("#problems .command button"),
              testing::StartsWith("twinkern check saxpy/saxpy.toml"));
  browser->click("#problems [data-tab]");
  EXPECT_THAT(browser->texts(".diff mark"), ElementsAre("+", "-"));
  EXPECT_THAT(browser->texts("#code-tabs button"), Contains("SASS (not included)"));
  browser->click(".differences button:last-child");
  EXPECT_THAT(browser->texts(".current mark"), ElementsAre("+", "-"));
  for (const auto& [cell, file] : {std::pair(2, "saxpy.cu"), std::pair(4, "saxpy.cl")}) {
    browser->drag(fmt::format(".diff tr:nth-child(2) td:nth-child({})", cell),
                  fmt::format(".diff tr:last-child td:nth-child({})", cell));
    browser->press_with_control('c');
    const std::string source = read_file(path("saxpy") / file);
    EXPECT_EQ(trim(browser->pasted()), trim(source.substr(source.find('\n'))));
  }
}

TEST_P(InBrowser, ATableIsCopiedAsTheCommandLineWouldEscapeIt) {
  const Strings names{"=1+1", "@a,\"b\"", "-fmad=false", "-2", R"(\input{a}|*_<b>[~$&%#^`--)"};
  edit([&](Results& results) {
    for (CaseResult& result : results.cases) {
      for (std::size_t i = 0; i < names.size(); ++i) {
        if (param_of(result, "size") == "18") result.params["x" + std::to_string(i)] = names[i];
      }
    }
  });
  open("new");
  const auto copied = [&](int button) {
    return split(copied_by(fmt::format("{}.copying button:nth-child({})", first_table, button)),
                 '\n');
  };
  Table table{std::vector<Column>(names.size()), {{}}};
  for (const std::string& name : names) table.rows[0].push_back({name});

  const Strings csv = copied(1);
  ASSERT_THAT(csv, SizeIs(4));
  EXPECT_THAT(csv[0],
              HasSubstr(",CUDA (s),CUDA (note),OpenCL (s),OpenCL (note),ratio,95% interval,"));
  EXPECT_THAT(csv[1], testing::StartsWith("18," + trim(csv_line(names)) + ','));
  EXPECT_THAT(csv[1], testing::ContainsRegex(",[0-9.]+e-6,c,"));
  const Strings markdown = copied(2);
  ASSERT_THAT(markdown, SizeIs(5));
  EXPECT_THAT(markdown[2], HasSubstr(split(to_markdown({table}), '\n').at(2)));
  const Strings latex = copied(3);
  const Strings expected = split(to_latex({table}), '\n');
  const std::string row = *(std::ranges::find(expected, "\\midrule") + 1);
  EXPECT_THAT(latex, Contains(testing::AllOf(HasSubstr(row.substr(0, row.size() - 2)),
                                             HasSubstr("$\\mu$s"))));

  browser->value("getSelection().selectAllChildren(all('" + first_table + "table')[0])");
  browser->press_with_control('c');
  const Strings selected = split(trim(browser->pasted()), '\n');
  EXPECT_THAT(selected,
              ElementsAre(HasSubstr("95% interval"), HasSubstr("=1+1"), HasSubstr("8194")));
}

TEST_P(InBrowser, AWideGraphStaysReadableAndZoomsAndMoves) {
  const Path code = "tests/data/h100/fdtd-apis/ptx";
  for (const std::string api : {"cuda", "opencl"})
    write_file(path("new/ptx") / (api + ".ptx"), read_file(code / ("tuned-" + api + ".ptx")));
  edit([](Results& results) {
    for (CaseResult& result : results.cases) {
      result.kernels.resize(1);
      result.kernels[0].name = "fdtd_step";
      result.kernels[0].ptx = "ptx/" + result.api + ".ptx";
      result.kernels[0].sass.reset();
    }
  });
  open("new");
  browser->click(first_table + "tbody td");
  EXPECT_THAT(tab(5), HasSubstr("data flow of fdtd_step, OpenCL"));
  const auto label_px = [&]() -> double {
    return browser->value(
        "const e = all('.frame img')[0];"
        "e.decode().then(() => 11 * 4 / 3 * e.width / e.naturalWidth)");
  };
  const std::string scrolled = "all('.frame')[0].scrollLeft";
  const double opening_px = label_px();
  EXPECT_GT(opening_px, 10);
  const double before = browser->value(scrolled);
  browser->drag_by(".frame", -100, 0);
  EXPECT_NEAR(browser->value(scrolled).get<double>(), before + 100, 1);
  browser->click(".zoom button:nth-of-type(2)");
  EXPECT_GT(label_px(), 1.4 * opening_px);
  browser->click(".zoom button:nth-of-type(3)");
  EXPECT_TRUE(browser->value("const e = all('.frame')[0]; e.scrollWidth <= e.clientWidth"));
  EXPECT_THAT(
      read_file(browser->download(".zoom .save")),
      testing::AllOf(HasSubstr(">CUDA<"), HasSubstr(R"(stroke="#d9480f" stroke-width="2.5")")));
}

TEST_P(InBrowser, TwoGpusFitTheWindowAndNameTheirPointsAndFiles) {
  const auto stored = [](const char* name) {
    return shell_word(absolute(Path("docs/results") / name));
  };
  open(stored("speed-shapes-h100") + ' ' + stored("speed-shapes-h200"));
  EXPECT_THAT(browser->texts("#quotients tbody tr"),
              Contains(testing::ContainsRegex("cg tuned, f64CUDA.*38.07 ms.*28.22 ms.*1.349")));
  EXPECT_TRUE(
      browser->value("const e = all('#quotients .table')[0]; e.scrollWidth <= e.clientWidth"));
  EXPECT_TRUE(browser->value(
      "const bar = all('nav div')[0].getBoundingClientRect(); all('nav a').every(e => {"
      "const box = e.getBoundingClientRect(); return box.right <= bar.right && box.bottom <= "
      "bar.bottom})"));
  browser->click("nav [href='#roofline']");
  EXPECT_TRUE(browser->comes_true(
      "const gap = all('#roofline h2')[0].getBoundingClientRect().top - all('nav')[0].offsetHeight;"
      "gap >= 0 && gap < 50"));
  EXPECT_THAT(
      browser->texts("#roofline text.name"),
      testing::IsSupersetOf({"sgemm tuned", "sgemm cublas", "nbody tuned", "spmv cusparse-sell"}));
  browser->click("#roofline summary");
  EXPECT_THAT(browser->texts("#roofline th"), Contains("% of peak"));
  const Strings files = browser->value("all('.save').map(e => e.download)");
  EXPECT_THAT(std::set(files.begin(), files.end()), SizeIs(files.size()));
  EXPECT_THAT(files, Contains("Roofline-f64_NVIDIA-H200.svg"));
}

TEST_P(InBrowser, AnyTwoContendersOpenAsADiff) {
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

TEST_P(InBrowser, AChartIsSavedAsAFileThatStandsAlone) {
  open("new", {.is_dark = true});
  const std::string ink = "getComputedStyle(all('svg text')[0]).fill";
  EXPECT_EQ(browser->value(ink), "rgb(228, 233, 239)");
  const Strings labels = browser->texts(first_table + "figure:first-child text");
  const Path saved = browser->download(first_table + ".save");
  EXPECT_THAT(saved.filename(), testing::StartsWith("fdtd-matched-f64-time_NVIDIA-H100"));
  browser->open(saved);
  EXPECT_EQ(browser->value("document.documentElement.localName"), "svg");
  EXPECT_EQ(browser->texts("text"), labels);
  EXPECT_EQ(browser->value(ink), "rgb(31, 35, 40)");
}

TEST_P(InBrowser, ChartsAndTablesShowWithoutScriptsAndFitAPhone) {
  open("old new " + shell_word(absolute(Path("tests/data/h100/fdtd-apis/run"))),
       {.runs_scripts = false});
  browser->resize(360);
  EXPECT_THAT(browser->texts(".save"), IsEmpty());
  for (const std::string section : {"across", "times", "roofline", "why", "published"})
    EXPECT_THAT(browser->texts('#' + section + " svg"), Not(IsEmpty())) << section;
  EXPECT_THAT(column(1), ElementsAre("18", "8194"));
  EXPECT_LE(browser->value("document.documentElement.scrollWidth"), 360);
}

TEST_P(InBrowser, HostileNamesStayText) {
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

// Firefox exempts local files from every policy, so a blob stands for an address outside the page.
TEST_P(InBrowser, ThePageRefusesToLoadWhatItDoesNotHold) {
  open("new");
  EXPECT_EQ(browser->value(R"(
      const blob = new Blob(['<svg xmlns="http://www.w3.org/2000/svg"/>'], {type: 'image/svg+xml'});
      new Promise(done => Object.assign(new Image(), {src: URL.createObjectURL(blob),
          onload: () => done('loaded'), onerror: () => done('refused')})))"),
            "refused");
  std::erase_if(browser->requests,
                [](const std::string& each) { return each.starts_with("blob:"); });
  for (int polls = 0; polls < 100 && browser->errors.empty(); ++polls)
    browser->value("new Promise(done => setTimeout(done, 20))");
  EXPECT_THAT(std::exchange(browser->errors, {}),
              Contains(testing::ContainsRegex("Content.Security.Policy")));
}

TEST_P(InBrowser, TenThousandCasesArePagedSortedFilteredAndOpened) {
  write_many_cases(path("many"), 10000, false);
  open("many");
  EXPECT_THAT(browser->texts(".tile"), Contains("10,000of 10,000 cases verified"));
  EXPECT_THAT(column(1), SizeIs(50));
  browser->click(first_table + ".paging button");
  EXPECT_THAT(column(1), SizeIs(550));
  for (int click = 0; click < 2; ++click) browser->click(first_table + "th");
  EXPECT_EQ(column(1).at(0), "1516386");
  browser->click(first_table + "input");
  browser->type("1500514 faster");
  EXPECT_THAT(column(1), ElementsAre("1500514"));
  browser->click(first_table + "tbody tr:not([hidden]) td");
  EXPECT_THAT(tab(1), HasSubstr("size=514/precision=f64/round=75"));
}

}  // namespace
}  // namespace twinkern::test
