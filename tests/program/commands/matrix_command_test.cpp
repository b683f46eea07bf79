#include "core/util/json.hpp"
#include "tests/support/matrices.hpp"
#include "tests/support/program.hpp"

namespace twinkern::test {
namespace {

const std::string banner = "%%MatrixMarket matrix coordinate real general\n";

class MatrixCommand : public InFolder {
 protected:
  /// The folder is laid out like an archive from SuiteSparse. A matrix's sum tells which member was
  /// read.
  void SetUp() override {
    write_file(path("a/a.mtx"), banner + "2 3 4\n1 1 1\n1 3 0\n2 2 -4\n1 1 2\n");
    write_file(path("a/a_b.mtx"), banner + "2 1 1\n1 1 7\n");
    write_file(path("a/a_names.txt"), "one\ntwo\n");
    write_file(path("a/._a.mtx"), "of macOS");
  }

  [[nodiscard]] Json json_of(const std::string& line) const {
    const ProcessResult process = run(line + " --format json");
    EXPECT_EQ(process.status, 0) << line << '\n' << process.err;
    return Json::parse(process.out);
  }

  void expect_refusal(const std::string& line, const std::string& message) const {
    const ProcessResult process = run(line);
    EXPECT_EQ(process.status, 2) << line;
    EXPECT_EQ(process.out, "") << line;
    EXPECT_THAT(process.err, testing::ContainsRegex(message)) << line;
  }
};

TEST_F(MatrixCommand, DescribesTheMatrixAsUsed) {
  EXPECT_EQ(json_of("twinkern matrix a/a.mtx"), Json::parse(R"({"name": "a", "source": "a/a.mtx",
    "rows": 2, "cols": 3, "entries": 3, "symmetric": false, "max_row_entries": 2, "sum": -1.0,
    "frobenius": 5.0})"));
  EXPECT_EQ(run("twinkern matrix a/a.mtx laplace2d:1 --format csv").out,
            "name,source,rows,cols,entries,symmetric,max_row_entries,sum,frobenius\n"
            "a,a/a.mtx,2,3,3,false,2,-1,5\nlaplace2d:1,laplace2d:1,1,1,1,true,1,4,4\n");
  EXPECT_THAT(run("twinkern matrix laplace2d:100").out,
              testing::ContainsRegex("laplace2d:100 +10,000 +10,000 +49,600 +5 +yes +400 "));
}

TEST_F(MatrixCommand, SumsSurviveHugeValues) {
  write_file(path("h.mtx"), banner + "1 3 3\n1 1 1e300\n1 2 1\n1 3 -1e300\n");
  const Json json = json_of("twinkern matrix h.mtx");
  EXPECT_EQ(json["sum"], 1);
  EXPECT_DOUBLE_EQ(json["frobenius"].get<double>(), std::sqrt(2) * 1e300);
}

TEST_F(MatrixCommand, FindsTheMatrixInWhatIsPacked) {
  const std::string deep = " --transform 's|^|" + std::string(98, 'd') + "/|'";
  for (const std::string& pack :
       Strings{"gzip -c a/a.mtx", "{ head -c 50 a/a.mtx | gzip; tail -c +51 a/a.mtx | gzip; }",
               "tar cz a", "tar c ./a", "tar cz a/a_b.mtx a/a.mtx",
               "tar cz -C a a_names.txt ._a.mtx a.mtx",
               "tar cz -C a --transform s/^a/packed/ a_b.mtx a.mtx", "tar cz --format gnu a" + deep,
               "tar cz --format pax a" + deep, "tar cz --format ustar a" + deep}) {
    EXPECT_EQ(json_of(pack + " > packed.tgz && twinkern matrix packed.tgz")["sum"], -1) << pack;
  }
  EXPECT_EQ(json_of("tar cz a | twinkern matrix /dev/stdin")["sum"], -1);
}

TEST_F(MatrixCommand, RefusesBadArchives) {
  const std::string read = " > x && twinkern matrix x";
  expect_refusal("tar cz a/a_names.txt" + read, "x: the archive holds no .mtx file");
  expect_refusal("tar cz -C a a.mtx a_b.mtx" + read, "several matrices .a.mtx.* a_b.mtx");
  expect_refusal("mkdir b; cp a/a.mtx b/b.mtx; tar cz a b" + read, "several matrices");
  expect_refusal("tar c a/a.mtx | head -c 567" + read,
                 "x.a/a.mtx.:3: the tar archive is truncated");
  expect_refusal("tar c a/a.mtx | sed s/a.mtx/b.mtx/" + read,
                 "header of the tar archive is damaged");
  for (const std::string pack : {"gzip -c a/a.mtx", "tar cz a"}) {
    expect_refusal(fmt::format("{} | head -c -4{}", pack, read),
                   "the file is truncated: its gzip data");
    expect_refusal(fmt::format("({} | head -c -8; printf 12345678){}", pack, read),
                   "gzip data is damaged");
  }
  expect_refusal("echo 1 1 1 >> a/a.mtx; tar cz a" + read, "x.a/a.mtx.:7: '1' comes after");
}

TEST_F(MatrixCommand, UnpacksOnlyUpToTheLimit) {
  const std::string text = banner + "1 1 0\n" + std::string(5000, '\n');
  write_file(path("b.mtx"), text);
  const std::string packed = run("gzip -c b.mtx").out;
  EXPECT_EQ(read_bytes(packed, {1U << 20U, text.size()}).rows, 1);
  const sparse::Limits tight{1U << 20U, text.size() - 1};
  EXPECT_EQ(read_bytes(text, tight).rows, 1);
  EXPECT_THAT([&] { read_bytes(packed, tight); },
              testing::ThrowsMessage<InputError>(HasSubstr("unpacks to more than the limit")));
}

TEST_F(MatrixCommand, AllocatesNothingForAHeadersClaim) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "ASan cannot start under a limit on its address space";
#endif
  write_file(path("x.mtx"), banner + "2000000000 2000000000 2000000000\n1 1 1\n");
  write_file(path("y.mtx"), banner + "2000000000 1 0\n");
  const std::string limited = "ulimit -v 500000; twinkern matrix ";
  expect_refusal(limited + "x.mtx", "x.mtx:3: .* after 1 of the 2000000000 entries that line 2");
  expect_refusal(limited + "y.mtx", "y.mtx: .*memory");
}

TEST_F(MatrixCommand, AFolderGivesItsMatrixFilesByName) {
  const Json json = json_of("tar czf a/B.TAR.GZ a/a.mtx; mkdir a/c.mtx; twinkern matrix a");
  Strings sources;
  for (const Json& matrix : json.at("matrices")) sources.push_back(matrix.at("source"));
  EXPECT_EQ(sources, (Strings{"a/B.TAR.GZ", "a/a.mtx", "a/a_b.mtx"}));
  EXPECT_EQ(json_of("mkdir one; cp a/a.mtx one; twinkern matrix one").at("matrices").size(), 1);
  expect_refusal("twinkern matrix a/c.mtx", "a/c.mtx: the folder holds no .mtx");
  expect_refusal("twinkern matrix none.mtx", "cannot read none.mtx: No such file");
}

/// The shared matrices belong to other people, and are no part of the project.
class SharedMatrices : public MatrixCommand {
 protected:
  void SetUp() override {
    data = shared_data();
    if (!exists(data / "matrices"))
      GTEST_SKIP() << "there is no " << data << "; set TWINKERN_SHARED";
  }

  void expect_table(const std::string& folder) const {
    const Strings lines = split(trim(read_file(data / folder / "expected.tsv")), '\n');
    ASSERT_GT(lines.size(), 10);
    const Strings names = split(lines[0], '\t');
    for (std::size_t i = 1; i < lines.size(); ++i) {
      const Strings cells = split(lines[i], '\t');
      SCOPED_TRACE(cells[0]);
      const Json json = json_of("twinkern matrix " + shell_word(data / folder / cells[0]));
      for (const int count : {1, 2, 3, 4})
        EXPECT_EQ(json.at(names[count]), std::stoll(cells[count]));
      // The table's sums are pairwise, so they are off by a few roundings of sum |a|, which is at
      // most `magnitude`.
      const double norm = std::stod(cells[6]);
      const double magnitude = norm * std::sqrt(std::stod(cells[3]));
      EXPECT_NEAR(json.at("sum").get<double>(), std::stod(cells[5]), 1e-15 * magnitude);
      EXPECT_NEAR(json.at("frobenius").get<double>(), norm, 1e-14 * norm);
      EXPECT_TRUE(json.at("symmetric") == true || cells.size() < 8 || cells[7] != "yes");
    }
  }

  Path data;
};

TEST_F(SharedMatrices, RealMatricesGiveTheirExpectedValues) { expect_table("matrices"); }

TEST_F(SharedMatrices, CornerCasesGiveTheirExpectedValues) { expect_table("matrix-format"); }

TEST_F(SharedMatrices, InvalidFilesAreRefusedWithTheirLine) {
  for (const std::string& file : matrices_in(data / "matrix-format/invalid"))
    expect_refusal("twinkern matrix " + shell_word(file), matrix_title(file) + ".mtx:[1-9]: ");
}

}  // namespace
}  // namespace twinkern::test
