#include <gmock/gmock.h>

#include <numeric>

#include "tests/support/matrices.hpp"
#include "workloads/matrix/csr.hpp"
#include "workloads/matrix/generators.hpp"

namespace twinkern::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

std::vector<std::int64_t> figures(const MatrixShape& shape) {
  return {shape.rows, shape.cols, shape.entries, shape.max_row_entries};
}

TEST(MatrixGenerator, ShapesAreThoseOfTheMatrices) {
  for (const std::string kind : {"laplace2d:", "laplace3d:", "powerlaw:"}) {
    for (const char* size : {"1", "2", "3", "17", kind == "powerlaw:" ? "4Ki:9" : "24"}) {
      const Matrix matrix = load_matrix(kind + size);
      EXPECT_TRUE(is_well_formed(matrix)) << kind << size;
      EXPECT_EQ(figures(shape_of(kind + size)), figures(sparse::measure(matrix))) << kind << size;
    }
  }
}

TEST(MatrixGenerator, LaplaciansJoinNeighboursOnTheGrid) {
  for (const int dimensions : {2, 3}) {
    const Matrix matrix = load_matrix(fmt::format("laplace{}d:4", dimensions));
    ASSERT_EQ(matrix.rows, dimensions == 2 ? 16 : 64);
    for (std::int32_t a = 0; a < matrix.rows; ++a) {
      for (std::int32_t b = 0; b < matrix.rows; ++b) {
        int steps = 0;
        for (const int stride : {1, 4, 16}) steps += std::abs(a / stride % 4 - b / stride % 4);
        const double* entry = sparse::find_entry(matrix, a, b);
        ASSERT_EQ(entry != nullptr, steps <= 1) << a << ' ' << b;
        if (entry == nullptr) continue;
        ASSERT_EQ(*entry, steps == 0 ? 2 * dimensions : -1) << a << ' ' << b;
      }
    }
  }
}

TEST(MatrixGenerator, PowerLawHasFewLongRowsAndNoOrder) {
  const MatrixShape shape = shape_of("powerlaw:2Mi");
  EXPECT_EQ(shape.rows, 2097152);
  EXPECT_NEAR(static_cast<double>(shape.entries) / 2097152, 16, 0.25);
  EXPECT_THAT(shape.max_row_entries, testing::AllOf(testing::Gt(20000), testing::Lt(100000)));

  const Matrix matrix = load_matrix("powerlaw:16Ki");
  std::vector<std::int32_t> lengths(matrix.row_starts.size());
  std::adjacent_difference(matrix.row_starts.begin(), matrix.row_starts.end(), lengths.begin());
  EXPECT_GT(std::ranges::count_if(lengths, [](int length) { return length <= 8; }), 8192);
  const auto entries = static_cast<double>(matrix.columns.size());
  EXPECT_NEAR(matrix.row_starts[8192] / entries, 0.5, 0.05);
  EXPECT_NEAR(std::accumulate(matrix.columns.begin(), matrix.columns.end(), 0.0) / entries, 8192,
              50);
}

// Stored results name a matrix by its generator, so what a name gives must never change.
TEST(MatrixGenerator, PowerLawFollowsFromItsSeedAlone) {
  const std::string first = as_market(load_matrix("powerlaw:1000"));
  EXPECT_EQ(content_hash(first), "e5d6d776ededf11263da55d6238b4352");
  EXPECT_TRUE(as_market(load_matrix("powerlaw:1000:1")) == first);
  EXPECT_NE(load_matrix("powerlaw:1000:2").row_starts, load_matrix("powerlaw:1000").row_starts);
}

TEST(MatrixGenerator, RefusesWithTheNumbers) {
  EXPECT_EQ(shape_of("laplace3d:674").entries, 2140548512);
  const std::vector<std::pair<std::string, const char*>> cases{
      {"laplace3d:675",
       "laplace3d:675: it would have 2150094375 entries, and the most is 2147483647"},
      {"laplace2d:64Ki", "4294967296 rows"},
      {"laplace3d:4Gi", "e+28 rows"},
      {"laplace2d:18446744073709551617", "e+38 rows"},
      {"powerlaw:256Mi", "entries, and the most is"},
      {"powerlaw:2Gi", "2147483648 rows"},
      {"powerlaw:0", "'0' is no size"},
      {"laplace2d:-3", "'-3' is no size"},
      {"laplace2d:1.5", "'1.5' is no size"},
      {"laplace2d:", "'' is no size"},
      {"laplace2d:4:1", "write laplace2d:N"},
      {"powerlaw:4:x", "'x' is no seed"},
      {"laplace4d:4", "'laplace4d:4' is no file, and none of laplace2d:N"}};
  for (const auto& one : cases) {
    EXPECT_THAT([&] { shape_of(one.first); }, ThrowsMessage<InputError>(HasSubstr(one.second)));
    EXPECT_THAT([&] { load_matrix(one.first); }, ThrowsMessage<InputError>(HasSubstr(one.second)));
  }
  EXPECT_THAT([] { sparse::generate(sparse::parse_generator("laplace3d:674"), {1U << 30U}); },
              ThrowsMessage<sparse::Refusal>(HasSubstr("25.1 GiB of memory, and 1.0 GiB is free")));
}

TEST(MatrixNames, TitlesLoseFolderAndEnding) {
  for (const char* name : {"any/path/bcsstk18.mtx.gz", "bcsstk18.tar.gz", "/a.b/bcsstk18.MTX",
                           "bcsstk18.tgz", "bcsstk18"})
    EXPECT_EQ(matrix_title(name), "bcsstk18");
  EXPECT_EQ(matrix_title("step.1.mtx"), "step.1");
  EXPECT_EQ(matrix_title("powerlaw:2Mi:7"), "powerlaw:2Mi:7");
}

}  // namespace
}  // namespace twinkern::test
