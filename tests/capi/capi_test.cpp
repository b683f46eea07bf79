#include <dlfcn.h>
#include <twinkern/sgemm.h>

#include <cmath>
#include <thread>

#include "tests/support/devices.hpp"
#include "tests/support/program.hpp"

namespace twinkern::test {
namespace {

/// An Array holds whole numbers, so every product is exact. Any gap after a column is NaN.
struct Array {
  Array(int its_rows, int its_columns, int seed)
      : rows(its_rows),
        columns(its_columns),
        ld(its_rows + seed % 3),
        values(std::size_t{1} * ld * columns, NAN) {
    for (int at = 0; at < rows * columns; ++at)
      values[at / rows * ld + at % rows] = static_cast<float>((at * at + seed) % 17 - 8);
  }
  [[nodiscard]] float at(int i, int j, bool transposed = false) const {
    return transposed ? values[i * ld + j] : values[j * ld + i];
  }

  int rows;
  int columns;
  int ld;
  std::vector<float> values;
};

Array product_of(float alpha, const Array& a, bool ta, const Array& b, bool tb, float beta,
                 Array c) {
  for (int at = 0; at < c.rows * c.columns; ++at) {
    const int i = at % c.rows;
    const int j = at / c.rows;
    float sum = 0;
    for (int p = 0; p < (ta ? a.rows : a.columns); ++p) sum += a.at(i, p, ta) * b.at(p, j, tb);
    c.values[j * c.ld + i] = alpha * sum + beta * c.at(i, j);
  }
  return c;
}

auto equals(const Array& expected) {
  return testing::Pointwise(testing::NanSensitiveFloatEq(), expected.values);
}

class CInterface : public OnDevice {
 protected:
  void SetUp() override {
    OnDevice::SetUp();
    if (!device) return;
    ASSERT_EQ(twinkern_open(device->info().api.c_str(), device->info().selector.c_str(), &context),
              TWINKERN_OK)
        << twinkern_last_error();
  }
  void TearDown() override { twinkern_close(context); }

  twinkern_matrix* on_device(const Array& array) {
    twinkern_matrix* matrix = nullptr;
    EXPECT_EQ(twinkern_matrix_create(context, array.rows, array.columns, &matrix), TWINKERN_OK);
    EXPECT_EQ(twinkern_matrix_set(matrix, array.values.data(), array.ld), TWINKERN_OK);
    return matrix;
  }

  twinkern_context* context = nullptr;
};
ON_EVERY_BACK_END(CInterface);

TEST_P(CInterface, BothCallsMultiplyInEveryTransposition) {
  constexpr int m = 71;
  constexpr int n = 130;
  constexpr int k = 69;
  for (const std::string letters : {"NN", "nT", "tN", "CT"}) {
    const bool ta = lower(letters)[0] != 'n';
    const bool tb = lower(letters)[1] != 'n';
    const Array a(ta ? k : m, ta ? m : k, 1);
    const Array b(tb ? n : k, tb ? k : n, 3);
    Array c(m, n, 5);
    const Array expected = product_of(2, a, ta, b, tb, -0.5F, c);
    twinkern_matrix* const result = on_device(c);
    ASSERT_EQ(twinkern_sgemm(context, letters[0], letters[1], m, n, k, 2, a.values.data(), a.ld,
                             b.values.data(), b.ld, -0.5F, c.values.data(), c.ld),
              TWINKERN_OK)
        << twinkern_last_error();
    EXPECT_THAT(c.values, equals(expected)) << letters;
    c = Array(m, n, 2);
    ASSERT_EQ(twinkern_sgemm_resident(letters[0], letters[1], 2, on_device(a), on_device(b), -0.5F,
                                      result),
              TWINKERN_OK);
    ASSERT_EQ(twinkern_matrix_get(result, c.values.data(), c.ld), TWINKERN_OK);
    EXPECT_THAT(c.values, equals(expected)) << letters;
  }
}

TEST_P(CInterface, KeepsToBlasAtTheEdges) {
  const float two = 2;
  float c = NAN;
  EXPECT_EQ(twinkern_sgemm(context, 'N', 'N', 1, 1, 1, 1, &two, 1, &two, 1, 0, &c, 1), TWINKERN_OK);
  EXPECT_EQ(c, 4);
  EXPECT_EQ(twinkern_sgemm(context, 'N', 'N', 1, 1, 1, 0, nullptr, 1, nullptr, 1, 3, &c, 1),
            TWINKERN_OK);
  EXPECT_EQ(twinkern_sgemm(context, 'N', 'N', 1, 1, 0, 1, nullptr, 1, nullptr, 1, 2, &c, 1),
            TWINKERN_OK);
  EXPECT_EQ(c, 24);
  EXPECT_EQ(twinkern_sgemm(context, 'N', 'N', 0, 5, 5, 1, nullptr, 1, nullptr, 5, 2, nullptr, 1),
            TWINKERN_OK);

  Array square(9, 9, 0);
  const Array expected = product_of(1, square, false, square, true, 1, square);
  twinkern_matrix* const own = on_device(square);
  std::thread([&] {
    EXPECT_EQ(twinkern_sgemm_resident('N', 'T', 1, own, own, 1, own), TWINKERN_OK);
  }).join();
  EXPECT_EQ(twinkern_matrix_get(own, square.values.data(), square.ld), TWINKERN_OK);
  EXPECT_THAT(square.values, equals(expected));
}

TEST_P(CInterface, RefusesBadCallsWithACodeAndAReasonAndLosesNothing) {
  const auto refused = [](int code, int expected, const char* why) {
    EXPECT_EQ(code, expected) << why;
    EXPECT_THAT(twinkern_last_error(), HasSubstr(why));
  };
  constexpr int invalid = TWINKERN_INVALID_ARGUMENT;
  Array a(3, 2, 0);
  float* const p = a.values.data();
  twinkern_context* other = nullptr;
  twinkern_matrix* const matrix = on_device(a);
  twinkern_matrix* huge = matrix;
  refused(twinkern_open("cdua", nullptr, &other), invalid, "unknown API 'cdua'");
  refused(twinkern_open(nullptr, nullptr, &other), invalid, "api is NULL");
  refused(twinkern_open("cuda", "no such card", &other), TWINKERN_UNAVAILABLE, "choose from");
  refused(twinkern_sgemm(nullptr, 'N', 'N', 1, 1, 1, 1, p, 1, p, 1, 0, p, 1), invalid, "not open");
  refused(twinkern_sgemm(context, 'X', 'N', 1, 1, 1, 1, p, 1, p, 1, 0, p, 1), invalid, "transa");
  refused(twinkern_sgemm(context, 'N', 'N', 1, -1, 1, 1, p, 1, p, 1, 0, p, 1), invalid, "n is -1");
  refused(twinkern_sgemm(context, 'T', 'N', 1, 1, 2, 1, p, 1, p, 2, 0, p, 1), invalid,
          "lda is 1, and must be at least 2");
  refused(twinkern_sgemm(context, 'N', 'N', 1, 1, 1, 1, p, 1, nullptr, 1, 0, p, 1), invalid,
          "b is NULL");
  refused(twinkern_matrix_create(context, 1 << 30, 1 << 20, &huge), TWINKERN_OUT_OF_MEMORY,
          "cannot allocate");
  EXPECT_EQ(huge, nullptr);
  refused(twinkern_sgemm_resident('N', 'N', 1, matrix, matrix, 0, matrix), invalid,
          "op(a) is 3 by 2");
  refused(twinkern_matrix_get(matrix, p, 2), invalid, "ld is 2");
  EXPECT_THAT(a.values, equals(Array(3, 2, 0)));
  EXPECT_EQ(twinkern_matrix_get(matrix, p, 3), TWINKERN_OK);
  EXPECT_THAT(a.values, equals(Array(3, 2, 0)));
  EXPECT_STREQ(twinkern_last_error(), "");

  twinkern_matrix* const orphan = on_device(a);
  EXPECT_EQ(twinkern_matrix_destroy(matrix), TWINKERN_OK);
  refused(twinkern_matrix_destroy(matrix), invalid, "is destroyed");
  EXPECT_EQ(twinkern_close(context), TWINKERN_OK);
  refused(twinkern_matrix_set(orphan, p, 3), invalid, "is destroyed");
  refused(twinkern_synchronize(context), invalid, "not open");
}

TEST_P(CInterface, TheFortranExampleIsRight) {
  if (shell("command -v multiply_fortran").status != 0)
    GTEST_SKIP() << "there is no Fortran compiler";
  const ProcessResult process =
      shell(join({"multiply_fortran", device->info().api, "70", device->info().selector}, " "));
  EXPECT_EQ(process.status, 0) << process.err;
  EXPECT_THAT(process.out,
              testing::AllOf(HasSubstr(device->info().name), HasSubstr("thunking: right"),
                             HasSubstr("resident: right")));
  EXPECT_THAT(shell("multiply_fortran vulkan").err, HasSubstr("unknown API 'vulkan'"));
}

using CallersContext = CInterface;
INSTANTIATE_TEST_SUITE_P(Gpu, CallersContext, testing::Values("cuda_gpu"), name_by_parameter);

TEST_P(CallersContext, IsCurrentAgainAfterEveryCall) {
  const auto current = [get = reinterpret_cast<int (*)(void**)>(
                            dlsym(dlopen("libcuda.so.1", RTLD_NOW), "cuCtxGetCurrent"))] {
    void* found = nullptr;
    get(&found);
    return found;
  };
  void* const own = current();
  ASSERT_NE(own, nullptr);
  twinkern_matrix* const matrix = on_device(Array(2, 2, 0));
  EXPECT_EQ(twinkern_sgemm_resident('N', 'N', 1, matrix, matrix, 0, matrix), TWINKERN_OK);
  EXPECT_EQ(current(), own);
  EXPECT_EQ(twinkern_close(context), TWINKERN_OK);
  EXPECT_EQ(current(), own);
}

}  // namespace
}  // namespace twinkern::test
