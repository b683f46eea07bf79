#include "tests/support/many_cases.hpp"
#include "tests/support/stored_results.hpp"

namespace twinkern::test {
namespace {

class ReportCommand : public WithResults {
 protected:
  [[nodiscard]] std::string page() const { return read_file(path("new/report.html")); }
};

TEST_F(ReportCommand, ThePageFollowsFromTheResultFolderAlone) {
  ASSERT_EQ(
      run("mv old '結果 2'; twinkern report new; cd '結果 2'; twinkern report results.json").status,
      0);
  EXPECT_TRUE(page() == read_file(path("結果 2/report.html")));
  EXPECT_THAT(page(), HasSubstr("launch cost, on the host: main cause"));
}

TEST_F(ReportCommand, AStudyWritesItsReport) {
  write_file(path("s.toml"), "title = 'Mine'\n[[run]]\nworkload = 'fdtd'\nsize = 18\n");
  const ProcessResult result = run("twinkern study s.toml -o out --variant matched" + on_cpu);
  EXPECT_EQ(result.status, 0) << result.err;
  EXPECT_THAT(result.err, HasSubstr("the report is out/report.html"));
  EXPECT_THAT(read_file(path("out/report.html")), HasSubstr("<h1>Mine</h1>"));
}

TEST_F(ReportCommand, NoFileOutsideTheFoldersCodeIsRead) {
  const std::string secret = ".version 8.0\n.target sm_90\n.entry private_words() { ret; }\n";
  write_file(path("private.txt"), secret);
  write_file(path("new/beside.txt"), secret);
  create_symlink(path("private.txt"), path("new/source/link.cu"));
  create_directory_symlink(path(""), path("new/ptx/up"));
  const auto is_shown = [&](const std::string& name) {
    edit_kernels([&](KernelRecord& kernel) {
      kernel.ptx = kernel.source = name;
      if (kernel.sass) kernel.sass->path = name;
    });
    const ProcessResult result = run("twinkern report new && twinkern compare old new");
    EXPECT_EQ(result.status, 0) << result.err;
    const bool shown = (page() + result.out).find("private_words") != std::string::npos;
    EXPECT_EQ(shown, result.err.find(name + " was not read") == std::string::npos) << result.err;
    return shown;
  };
  for (const std::string& name :
       Strings{"../private.txt", path("private.txt"), "beside.txt", "source/../../private.txt",
               "source/link.cu", "ptx/up/private.txt"})
    EXPECT_FALSE(is_shown(name)) << name;
  write_file(path("new/source/within.cu"), secret);
  EXPECT_TRUE(is_shown("source/within.cu"));
}

TEST_F(ReportCommand, WhatIsMissingOrDamagedBesideTheResultsIsSaid) {
  const ProcessResult result =
      run("rm -r new/sass new/source/*.cu; for f in new/ptx/*-18-*cuda*; do echo '{' > $f; done;"
          "program=$(command -v twinkern); PATH= $program report new");
  EXPECT_EQ(result.status, 0) << result.err;
  for (const char* words :
       {".cu is missing", ".sass is missing", "Graphviz was not found", "CUDA has no PTX"})
    EXPECT_THAT(page(), HasSubstr(words));
  EXPECT_THAT(result.err, HasSubstr("Graphviz was not found"));
  EXPECT_THAT(page(), HasSubstr("<svg class=\"chart\""));
}

TEST_F(ReportCommand, ALayoutThatNeverEndsIsGivenUp) {
  write_file(path("endless/dot"), "#!/bin/sh\nwhile :; do :; done\n");
  const ProcessResult result =
      run("chmod +x endless/dot; PATH=$PWD/endless:$PATH twinkern report new");
  EXPECT_EQ(result.status, 0) << result.err;
  EXPECT_THAT(result.err, HasSubstr("graph of fdtd_h is left out: Graphviz found no layout"));
  EXPECT_THAT(page(), HasSubstr("<svg class=\"chart\""));
}

TEST_F(ReportCommand, SassIsPromisedOnlyWhereItIsAndElseACommandMakesIt) {
  ASSERT_EQ(run("twinkern report new").status, 0);
  EXPECT_THAT(page(), HasSubstr("Click a row for its source, PTX, SASS and data flow"));
  EXPECT_THAT(page(), Not(HasSubstr("--sass")));
  edit_kernels([](KernelRecord& kernel) { kernel.sass.reset(); });
  ASSERT_EQ(run("twinkern report new").status, 0);
  const std::string text = page();
  EXPECT_THAT(text, HasSubstr("Click a row for its source, PTX and data flow"));
  EXPECT_THAT(text, Not(HasSubstr("PTX and SASS</button>")));
  const std::size_t start = text.find("twinkern ptx diff ptx/");
  const ProcessResult result = run("cd new; " + text.substr(start, text.find('\\', start) - start));
  EXPECT_THAT(result.out, HasSubstr("SASS")) << result.err;
}

TEST_F(ReportCommand, DamagedOrNewerResultsGetStatus2AndLeaveThePageAlone) {
  const std::string good = read_file(path("new/results.json"));
  write_file(path("new/report.html"), "kept");
  const std::vector<std::pair<std::string, std::string>> files{
      {"", "damaged"},
      {good.substr(0, good.size() / 2), "damaged"},
      {replace_all(good, "\"schema\": 1", "\"schema\": 2"), "has schema 2"},
      {replace_all(good, "\"low_s\": 0.002", "\"low_s\": 0.003"), "not within its interval"},
      {replace_all(good, "\"ratio\": 1.", "\"ratio\": -1."), "not within its interval"}};
  for (const auto& [text, message] : files) {
    write_file(path("new/results.json"), text);
    for (const std::string command : {"report new", "compare old new", "compare new old"}) {
      const ProcessResult result = run("twinkern " + command);
      EXPECT_EQ(result.status, 2) << message;
      EXPECT_THAT(result.err, testing::AllOf(HasSubstr("new/results.json"), HasSubstr(message)));
    }
  }
  EXPECT_EQ(page(), "kept");
}

TEST_F(ReportCommand, ItNeverReplacesResults) {
  const std::string before = read_file(path("new/results.json"));
  for (const std::string arguments :
       {"new -o new/results.json", "old -o new/results.json", "new -o new", "old new"}) {
    const ProcessResult result = run("twinkern report " + arguments);
    EXPECT_EQ(result.status, 2) << arguments;
    EXPECT_THAT(result.err, testing::ContainsRegex("HTML|html"));
  }
  EXPECT_TRUE(read_file(path("new/results.json")) == before);
}

TEST_F(ReportCommand, StoredResultsPrintAsTheirRunDid) {
  const ProcessResult first = run("twinkern run fdtd --size 18 --format latex -o out" + on_cpu);
  EXPECT_THAT(first.out, HasSubstr("toprule"));
  EXPECT_EQ(run("twinkern report out --format latex").out, first.out);
  EXPECT_FALSE(exists(path("out/report.html")));
  EXPECT_THAT(run("twinkern report out old --format csv").err, HasSubstr("one run at a time"));
  EXPECT_THAT(run("twinkern report out --format csv -o a.csv").err, HasSubstr("standard output"));
}

TEST_F(ReportCommand, TheFirstFormatAndTheWholeStudyAreReported) {
  const auto report = [&](const Path& folder) {
    return shell("twinkern report " + shell_word(folder) + " -o " +
                 shell_word(path("new/report.html")));
  };
  EXPECT_EQ(report("tests/data/format-1").status, 0);
  write_study_with_code(path("study"));
  const ProcessResult study = report(path("study"));
  EXPECT_EQ(study.status, 0);
  EXPECT_EQ(split(trim(study.err), '\n').size(), 1U) << study.err;
  EXPECT_THAT(page(), HasSubstr("data flow of fdtd_step, OpenCL"));
  EXPECT_THAT(page(), HasSubstr("published and measured ratio"));
}

TEST_F(ReportCommand, EveryPublishedRunOpensWithoutItsCode) {
  int runs = 0;
  for (const Path& folder : std::filesystem::directory_iterator("docs/results")) {
    SCOPED_TRACE(folder);
    ++runs;
    Strings names;
    for (const Path& file : std::filesystem::directory_iterator(folder))
      names.push_back(file.filename());
    EXPECT_THAT(names, testing::UnorderedElementsAre("report.md", "results.json"));
    const std::string word = shell_word(absolute(folder));
    for (const char* format : {"table", "json", "csv", "markdown", "latex"}) {
      const ProcessResult result = run("twinkern report " + word + " --format " + format);
      EXPECT_EQ(result.status, 0) << format;
      EXPECT_EQ(result.err, "") << format;
    }
    EXPECT_EQ(run("twinkern report " + word + " -o new/report.html").err,
              "twinkern: The result folder holds no source or PTX, so its rows show no code.\n"
              "twinkern: the report is new/report.html\n");
    EXPECT_THAT(page(), Not(HasSubstr("Click a row for its source")));
    EXPECT_THAT(page(), HasSubstr("cases verified"));
    const ProcessResult compared = run(fmt::format("twinkern compare {0} {0}", word));
    EXPECT_EQ(compared.status, 0) << compared.err;
    EXPECT_THAT(compared.out,
                testing::AllOf(HasSubstr("No regression"), Not(HasSubstr("is missing"))));
  }
  EXPECT_GT(runs, 0);
}

}  // namespace
}  // namespace twinkern::test
