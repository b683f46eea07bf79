#include "tests/support/program.hpp"

namespace twinkern::test {
namespace {

class KeptFiles : public InFolder {
 protected:
  void SetUp() override {
    std::filesystem::copy("examples/saxpy", path(""));
    std::filesystem::copy("tests/data/format-1/results.json", path("old.json"));
    std::filesystem::copy("tests/data/format-1/dump/handshake-compute_70.ptx", path("k.ptx"));
  }

  void expect_kept(const std::string& command, const std::string& file) const {
    const std::string before = read_file(path(file));
    const ProcessResult process = run(command);
    EXPECT_EQ(process.status, 2) << command;
    EXPECT_THAT(process.err, HasSubstr("name another output")) << command;
    EXPECT_TRUE(read_file(path(file)) == before) << command;
  }

  void expect_done(const std::string& command) const {
    const ProcessResult process = run(command);
    ASSERT_EQ(process.status, 0) << command << '\n' << process.out << process.err;
  }

  const std::string small = " --variant matched --api opencl" + on_cpu;
  const std::string fdtd = "twinkern run fdtd --no-ceilings -o out" + small;
};

TEST_F(KeptFiles, AReportOrAGraphReplacesOnlyItsOwnKind) {
  write_file(path("index.html"), "<!DOCTYPE html>\n<title>Mine</title>\n");
  create_symlink(path("saxpy.cl"), path("link.html"));
  for (const std::string file : {"saxpy.cl", "index.html", "link.html"})
    expect_kept("twinkern report old.json -o " + file, file);
  for (const std::string file : {"k.ptx", "saxpy.cu"})
    expect_kept("twinkern ptx graph k.ptx --format dot -o " + file, file);
  for (int time = 0; time < 2; ++time)
    expect_done("twinkern report old.json -o new.html && twinkern ptx graph k.ptx -o new.dot");
  EXPECT_THAT(run("twinkern ptx graph k.ptx -o /dev/stdout").out, HasSubstr("digraph"));
}

TEST_F(KeptFiles, ADumpReplacesNeitherItsInputNorASource) {
  create_hard_link(path("k.ptx"), path("same.ptx"));
  create_symlink(path("saxpy.cu"), path("link.ptx"));
  for (const std::string output : {"k.ptx", "same.ptx", "."})
    expect_kept("twinkern ptx dump k.ptx --reprint -o " + output, "k.ptx");
  expect_kept("twinkern ptx dump k.ptx -o link.ptx", "saxpy.cu");
  write_file(path("fdtd.cu"), "// mine\n");
  expect_done("twinkern ptx dump fdtd --variant matched --api cuda --size 18 -o .");
  EXPECT_EQ(read_file(path("fdtd.cu")), "// mine\n");
}

TEST_F(KeptFiles, AFoldersFilesOfOtherKindsAreRefusedBeforeTheRun) {
  write_file(path("out/results.json"), "{\"mine\": 1}\n");
  expect_kept(fdtd + "--size 18", "out/results.json");
  write_file(path("site/report.html"), "<p>Mine</p>\n");
  expect_kept("twinkern study fdtd-apis --quick -o site", "site/report.html");
  write_file(path("frames/fdtd-0000.png"), "notes\n");
  expect_kept("twinkern simulate fdtd --replace", "frames/fdtd-0000.png");
}

TEST_F(KeptFiles, GoogleBenchmarkReplacesOnlyItsOwnOutput) {
  const std::string bench =
      "twinkern bench fdtd --size 18 --variant matched --api opencl --opencl-device cpu "
      "--benchmark_min_time=0.001 --benchmark_out=";
  expect_kept(bench + "saxpy.cu", "saxpy.cu");
  for (const char* format : {"json", "csv", "console", "json"})
    expect_done(bench + "times --benchmark_out_format=" + format);
}

TEST_F(KeptFiles, ASavedOutputThatBecameTheReferenceIsNotReplaced) {
  const std::string command =
      "twinkern run saxpy.toml --size 1000 --save-outputs saved -o out "
      "--no-ceilings --api opencl" +
      on_cpu;
  expect_done(command);
  const std::string saved = present(results().cases.at(0).pair).outputs.at("y");
  write_file(path("saxpy.toml"), replace_all(read_file(path("saxpy.toml")), "output = true",
                                             "expect = '" + saved + "'"));
  expect_kept(command, saved);
}

TEST_F(KeptFiles, ReportsAndPtxGoWithTheirResults) {
  expect_done(fdtd + "--size 18 && twinkern report out && cp out/report.html out/copy.html");
  const std::string report = read_file(path("out/report.html"));
  write_file(path("out/notes.html"), "<p>Mine</p>\n");
  EXPECT_THAT(run(fdtd + "--size 34").err, HasSubstr("report.html is now out/report.1.html"));
  EXPECT_TRUE(read_file(path("out/report.1.html")) == report);
  EXPECT_THAT(run("twinkern ptx count out --no-ptxas").out,
              testing::AllOf(HasSubstr("matched-34"), Not(HasSubstr("matched-18"))));
  expect_done("twinkern report out && " + fdtd + "--size 18 --resume");
  EXPECT_EQ(run("cd out; echo *.html").out, "copy.1.html notes.html report.1.html report.2.html\n");
}

TEST_F(KeptFiles, PtxThatWasEditedInTheResultFolderStays) {
  expect_done(fdtd + "--size 18");
  const Path file = path("out/" + present(results().cases.at(0).kernels.at(0).ptx));
  const std::string original = read_file(file);
  write_file(file, original + "// edited\n");
  expect_done(fdtd + "--size 18");
  EXPECT_TRUE(read_file(file) == original + "// edited\n");
  EXPECT_TRUE(read_file(path("out/" + present(results().cases.at(0).kernels.at(0).ptx))) ==
              original);
}

TEST_F(KeptFiles, AMatrixMustEarnItsRowsAndColumnsByItsEntries) {
  const std::string banner = "%%MatrixMarket matrix coordinate real general\n";
  write_file(path("tall.mtx"), banner + "100000000 1 1\n1 1 1\n");
  write_file(path("wide.mtx"), banner + "1 100000000 1\n1 1 1\n");
  write_file(path("sparse.mtx"), banner + "1000000 1000000 1\n1 1 1\n");
  EXPECT_THAT(run("twinkern matrix tall.mtx").err, HasSubstr("100000000 rows, nearly all"));
  EXPECT_THAT(run("twinkern run spmv --matrix wide.mtx" + small).err,
              HasSubstr("100000000 columns, nearly all"));
  expect_done("twinkern matrix sparse.mtx");
}

}  // namespace
}  // namespace twinkern::test
