#include <gmock/gmock.h>

#include "tests/support/matrices.hpp"
#include "workloads/matrix/scanner.hpp"

namespace twinkern::test {
namespace {

using testing::ElementsAre;
using testing::StartsWith;

std::string file_of(const std::string& kind, const std::string& body) {
  return fmt::format("%%MatrixMarket matrix {}\n{}", kind, body);
}

std::string general(const std::string& body) { return file_of("coordinate real general", body); }

std::string read_as_general(const std::string& kind, const std::string& body) {
  return as_market(read_bytes(file_of(kind, body)));
}

std::string refusal_of(const std::string& text, const sparse::Limits& limits = {1U << 20U}) {
  try {
    read_bytes(text, limits);
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

TEST(MatrixReader, SortsRowsAddsDuplicatesAndKeepsZeros) {
  const Matrix matrix = read_bytes(general("4 5 6\n3 5 1\n1 4 2\n3 1 0\n1 2 3\n3 5 -1\n1 4 .5\n"));
  EXPECT_EQ(matrix.rows, 4);
  EXPECT_EQ(matrix.cols, 5);
  EXPECT_THAT(matrix.row_starts, ElementsAre(0, 2, 2, 4, 4));
  EXPECT_THAT(matrix.columns, ElementsAre(1, 3, 0, 4));
  EXPECT_THAT(matrix.values, ElementsAre(3, 2.5, 0, 0));
}

TEST(MatrixReader, MirrorsEitherTriangle) {
  for (const char* kind : {"coordinate real symmetric", "coordinate integer hermitian"}) {
    for (const char* body : {"2 1 5\n3 2 6\n", "1 2 5\n2 3 6\n", "2 1 5\n2 3 6\n"}) {
      EXPECT_EQ(read_as_general(kind, std::string("3 3 3\n3 3 7\n") + body),
                general("3 3 5\n1 2 5\n2 1 5\n2 3 6\n3 2 6\n3 3 7\n"));
    }
  }
  EXPECT_EQ(read_as_general("coordinate real skew-symmetric", "2 2 2\n1 2 5\n1 1 0\n"),
            general("2 2 3\n1 1 0\n1 2 5\n2 1 -5\n"));
  EXPECT_EQ(read_as_general("coordinate pattern symmetric", "2 2 2\n2 1\n2 2\n"),
            general("2 2 3\n1 2 1\n2 1 1\n2 2 1\n"));
}

TEST(MatrixReader, ArraysGoColumnByColumn) {
  EXPECT_EQ(read_as_general("array real general", "2 3\n1\n2\n3\n0\n5\n6\n"),
            general("2 3 6\n1 1 1\n1 2 3\n1 3 5\n2 1 2\n2 2 0\n2 3 6\n"));
  EXPECT_EQ(read_as_general("array integer symmetric", "2 2\n1\n2\n3\n"),
            general("2 2 4\n1 1 1\n1 2 2\n2 1 2\n2 2 3\n"));
  EXPECT_EQ(read_as_general("array real skew-symmetric", "3 3\n1\n2\n3\n"),
            general("3 3 6\n1 2 -1\n1 3 -2\n2 1 1\n2 3 -3\n3 1 2\n3 2 3\n"));
}

TEST(MatrixReader, ReadsEmptyMatrices) {
  EXPECT_THAT(read_bytes(general("2 3 0\n")).row_starts, ElementsAre(0, 0, 0));
  EXPECT_THAT(read_bytes(file_of("array real general", "0 2147483647")).row_starts, ElementsAre(0));
}

TEST(MatrixReader, ReadsNumbersAsCAndFortranWriteThem) {
  const std::vector<std::pair<std::string, double>> numbers{{".5", .5},
                                                            {"+1", 1},
                                                            {"-.5", -.5},
                                                            {"12.", 12},
                                                            {"1.0D-02", 1e-2},
                                                            {"+.25d+3", 250},
                                                            {"1D2", 100},
                                                            {"-2.8E2", -280},
                                                            {"0.125-100", 0.125e-100},
                                                            {"1.5+200", 1.5e200},
                                                            {"1e-999", 0},
                                                            {"4.9e-324", 4.9e-324},
                                                            {"007", 7},
                                                            {"9007199254740993.0001", 0x1p53 + 2}};
  for (const auto& [text, value] : numbers)
    EXPECT_THAT(read_bytes(general("1 1 1\n+1 01 " + text)).values, ElementsAre(value)) << text;
}

TEST(MatrixReader, RefusesWhatIsNoNumber) {
  for (const std::string text :
       {"x", "1,5", "1.5.2", "1e", "1d", "1e+", "+-1", "++1", "+", "-", ".", "1-2", "1.0-2",
        "1-100", "0x10", "1/2", "1f", "1d2d3", "d1"}) {
    EXPECT_THAT(refusal_of(general("1 1 1\n1 1 " + text)),
                StartsWith(fmt::format("m:3: the value '{}' is no number", text)));
  }
  for (const std::string text : {"nan", "inf", "-Infinity", "1e999", "1D999"}) {
    EXPECT_EQ(refusal_of(general("1 1 1\n1 1 " + text)),
              fmt::format("m:3: the value '{}' is no finite f64 number", text));
  }
}

TEST(MatrixReader, TakesAnyLayout) {
  for (const char* start : {"\xef\xbb\xbf%%", "\xef\xbb\xbf\r\n%%", "\n \t%%", "%"}) {
    const std::string text =
        "matrixMARKET\tMatrix  COORDINATE Double General \r\n%%more\r\n\r\n  2 2\t2 \r"
        "% between\n\t2 1 3 % after\n\n1 2 4\n%end";
    EXPECT_EQ(as_market(read_bytes(start + text)), general("2 2 2\n1 2 4\n2 1 3\n"));
  }
}

TEST(MatrixReader, NamesTheLineAndTheCause) {
  const std::vector<std::pair<std::string, const char*>> cases{
      {"", "m:1: the file is empty"},
      {"2 2 1\n1 1 1\n", "m:1: a Matrix Market file begins like"},
      {"\x1b[2J\n", "m:1: a Matrix Market file begins like"},
      {"PK\x03\x04", "m: it is a zip archive"},
      {"\xff\xfe%", "m:1: the file is UTF-16"},
      {file_of("coordinate Complex general", "1 1 1\n1 1 1 0\n"), "m:1: the matrix is complex"},
      {file_of("coordinate real", "1 1 0\n"), "m:1: the banner ends before its symmetry"},
      {file_of("coordinate real symetric", ""), "m:1: unknown symmetry 'symetric'"},
      {file_of("array pattern general", "1 1\n"), "m:1: a pattern has no values"},
      {file_of("coordinate pattern skew-symmetric", "1 1 0\n"), "m:1: a pattern has no values"},
      {general("% only\n"), "m:2: the file is truncated: it ends before its size line"},
      {general("2 2\n"), "m:2: the line ends before its count of entries"},
      {general("2 2 2\n1 1 1\n"), "m:3: the file is truncated: it ends after 1 of the 2 entries"},
      {general("2 2 2\n1 1\n2 2 2\n"), "m:3: the line ends before its value"},
      {general("2 2 1\n1 1 1\n\n2 2 2\n"), "m:5: '2' comes after the last of the 1 entries"},
      {general("2 2 1\n1 1 1 0\n"), "m:3: '0' follows an entry's row, column and value"},
      {general("2 3 1\n3 1 1\n"), "m:3: the row index '3' is out of range; it must be from 1 to 2"},
      {general("2 3 1\n1 0 1\n"), "m:3: the column index '0' is out of range"},
      {general("2 2 1\n1.5 1 1\n"), "m:3: the row index '1.5' is no whole number"},
      {general("1 1 2\n1 1 1e308\n1 1 1e308\n"), "m: the entries at (1, 1) add up to more than"},
      {file_of("coordinate pattern general", "1 1 1\n1 1 5\n"), "m:3: '5' follows a pattern's"},
      {file_of("coordinate integer general", "1 1 1\n1 1 1.5\n"),
       "m:3: the value 1.5 is no integer"},
      {file_of("array real general", "2 2\n1 2\n3 4\n"), "m:3: '2' follows an array's one value"},
      {file_of("array real symmetric", "2 3\n"), "m:2: the banner claims a symmetry, but 2 by 3"},
      {file_of("coordinate real skew-symmetric", "1 1 1\n1 1 2\n"), "m:3: a skew-symmetric matrix"},
      {file_of("coordinate real symmetric", "2 2 2\n2 1 5\n1 2 5\n"),
       "m: the banner claims a symmetry, but the file gives both (2, 1) and (1, 2)"},
      {general(std::string(300000, '1')), "m:2: the line is longer than 256"}};
  for (const auto& [text, message] : cases) {
    EXPECT_THAT(refusal_of(text), StartsWith(message));
    EXPECT_EQ(refusal_of(text).find('\x1b'), std::string::npos);
  }
}

TEST(MatrixReader, CountsNeverWrap) {
  for (const std::string big : {"2147483648", "4294967297", "18446744073709551617"}) {
    for (const char* body : {"{} 1 1\n1 1 1", "1 {} 1\n1 1 1", "1 1 {}\n1 1 1", "1 1 1\n{} 1 1"}) {
      EXPECT_THAT(refusal_of(general(fmt::format(fmt::runtime(body), big))),
                  testing::HasSubstr(big + "' is out of range"));
    }
  }
  EXPECT_EQ(refusal_of(file_of("array real general", "65536 65536\n")),
            "m:2: the array has 4294967296 entries, and the most is 2147483647");
  EXPECT_THAT(read_bytes(general("1 2147483647 1\n1 2147483647 1")).columns,
              ElementsAre(2147483646));
}

TEST(MatrixReader, RefusesWhatMemoryCannotHold) {
  EXPECT_THAT(refusal_of(general("2147483647 1 1\n1 1 1\n")),
              StartsWith("m: the matrix needs at least 8.0 GiB of memory"));
  std::string text = general("1 1 2000000000\n");
  for (int i = 0; i < 100000; ++i) text += "1 1 1\n";
  EXPECT_THAT(refusal_of(text), StartsWith("m:65539: the matrix needs at least"));
}

TEST(MatrixReader, CountsLinesWhereverItsWindowEnds) {
  for (const std::string ending : {"\n", "\r\n", "\r"}) {
    constexpr std::size_t entries = sparse::Scanner::longest_line / 5;
    std::string body = fmt::format("1 1 {}{}", entries + 1, ending);
    for (std::size_t i = 0; i < entries; ++i) body += "1 1 1" + ending;
    for (std::size_t shift = 0; shift < 7; ++shift) {
      const std::string text = general(std::string(shift, ' ') + body);
      EXPECT_THAT(read_bytes(text + "1 1 1").values, ElementsAre(entries + 1));
      EXPECT_THAT(refusal_of(text + "1 1 x"), StartsWith(fmt::format("m:{}: ", entries + 3)));
    }
  }
}

TEST(MatrixSymmetry, IsExactAndAboutValues) {
  const auto symmetric = [](const char* body) { return is_symmetric(read_bytes(general(body))); };
  EXPECT_TRUE(symmetric("2 2 2\n1 2 3\n2 1 3\n"));
  EXPECT_TRUE(symmetric("2 2 1\n1 2 0\n"));
  EXPECT_FALSE(symmetric("2 2 2\n1 2 1\n2 1 1.0000000000000002\n"));
  EXPECT_FALSE(symmetric("2 2 1\n1 2 3\n"));
  EXPECT_FALSE(symmetric("2 2 1\n2 1 3\n"));
  EXPECT_FALSE(symmetric("2 3 0\n"));
}

}  // namespace
}  // namespace twinkern::test
