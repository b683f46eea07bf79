#include <fmt/core.h>

#include "tests/support/pairs.hpp"

namespace twinkern::test {
namespace {

class Sparse : public Pairs {
 protected:
  /// The matrix is symmetric and positive definite, with a full first row and column and a
  /// diagonal.
  void write_arrow(const std::string& name, int rows) const {
    std::string lines = fmt::format("1 1 {}\n", rows);
    for (int row = 2; row <= rows; ++row)
      lines += fmt::format("{0} {0} {1}\n{0} 1 0.5\n", row, 2 + row % 50);
    write(name, fmt::format("%%MatrixMarket matrix coordinate real symmetric\n{0} {0} {1}\n{2}",
                            rows, 2 * rows - 1, lines));
  }

  void write_general(const std::string& name, const std::string& body) const {
    write(name, "%%MatrixMarket matrix coordinate real general\n" + body);
  }

  [[nodiscard]] static std::string observed(const CaseResult& result, const std::string& name) {
    return format_value(result.observations.at(name));
  }
};
ON_CPU_AND_GPU(Sparse);

TEST_P(Sparse, DotIsExactAtAnySizeAndBlock) {
  expect_verified("run dot --size 1,70001 --precision f32,f64 --block 96", 16);
  expect_verified("run dot --size 5003 --variant tuned --block 3 --set unroll=3 --set blocks=1", 2);
}

TEST_P(Sparse, TunedSpmvPicksItsFormatFromTheRows) {
  write_arrow("arrow.mtx", 700);
  write_general("gaps.mtx", "5000 3 3\n2 3 1.5\n2 1 -2\n4000 2 0\n");
  // The rows have equal lengths, and their columns lie too far apart for 16 bits.
  std::string wide = "64 100000 64\n";
  for (int row = 1; row <= 64; ++row)
    wide += fmt::format("{} {} 3\n", row, row % 2 == 0 ? row : 100000 - row);
  write_general("wide.mtx", wide);
  expect_verified(
      "run spmv --variant tuned --block 96 --set tile=256 --set lanes=1 --matrix "
      "laplace3d:11,arrow.mtx,gaps.mtx,wide.mtx",
      8);
  const Results all = results();
  const std::vector<std::pair<std::string, std::string>> formats{
      {"gaps", "CSR in tiles"},
      {"wide", "sliced ELL"},
      {"arrow", "CSR in tiles"},
      {"laplace3d:11", "sliced ELL, 16-bit"}};
  for (std::size_t i = 0; i < all.cases.size(); ++i) {
    EXPECT_EQ(format_value(all.cases[i].params.at("matrix")), formats.at(i / 2).first);
    EXPECT_EQ(observed(all.cases[i], "format"), formats[i / 2].second);
  }
  EXPECT_EQ(all.cases.at(4).kernels.at(1).name, "spmv_join");
}

TEST_P(Sparse, EllThatIsPaddedPastItsLimitIsSkippedWithTheNumbers) {
  write_arrow("arrow.mtx", 700);
  const Results all = results_of("run spmv --precision f32 --matrix arrow.mtx,laplace2d:9");
  EXPECT_THAT(present(case_with(all, "matched/cuda/matrix=arrow").reason),
              HasSubstr("ELL would store 490000 values for 2098 entries"));
  EXPECT_EQ(std::ranges::count(all.cases, Status::ok, &CaseResult::status), 6);
}

TEST_P(Sparse, CgReachesAToleranceInEveryVariantAndSaysWhereItsTimeGoes) {
  const Results all =
      results_of("run cg --matrix laplace2d:13 --set tolerance=1e-9 --set jacobi=1 --baselines");
  ASSERT_EQ(all.cases.size(), 6U);
  for (const CaseResult& result : all.cases) {
    if (result.api == "cusparse" && !GetParam()) continue;
    ASSERT_EQ(result.status, Status::ok) << result.id << result.reason.value_or("");
    EXPECT_EQ(observed(result, "reached"), "yes");
    EXPECT_GT(std::stod(observed(result, "true_residual")), 1e-11);
    EXPECT_EQ(observed(result, "iterations_taken"), observed(all.cases[0], "iterations_taken"));
    EXPECT_EQ(std::to_string(result.operations.at(0).calls), observed(result, "iterations_taken"));
  }
}

TEST_P(Sparse, CgHoldsWithLongRowsAndLongAfterItHasConverged) {
  write_arrow("arrow.mtx", 300);
  expect_verified(
      "run cg --variant tuned --block 48 --set tile=64 --matrix arrow.mtx --set iterations=40", 2);
  expect_verified("run cg --matrix laplace2d:2 --precision f32 --block 32", 4);
}

TEST_P(Sparse, CgSaysWhyAMatrixWillNotDo) {
  const std::vector<std::pair<std::string, std::string>> refusals{
      {"2 3 1\n1 1 1\n", "not square"},
      {"2 2 3\n1 1 2\n2 2 2\n1 2 1\n", "not symmetric"},
      {"2 2 1\n1 1 2\n", "not positive definite: its diagonal has 0 in row 2"},
      {"2 2 4\n1 1 1\n2 2 1\n1 2 3\n2 1 3\n", "not positive definite in f64"},
      {"2 2 2\n1 1 1\n3 2 1\n", "a.mtx:4"}};
  for (const auto& [body, message] : refusals) {
    write_general("a.mtx", body);
    const ProcessResult process = job("run cg --api opencl --matrix a.mtx");
    EXPECT_EQ(process.status, 2);
    EXPECT_THAT(process.err, HasSubstr(message));
  }
}

TEST_P(Sparse, BaselinesAreVerifiedAndComparedOrSkippedWithTheReason) {
  for (const std::string target : {"dot --size 70001", "spmv --matrix laplace3d:11"}) {
    const Results all =
        results_of("run " + target + " --variant tuned --precision f32 --baselines");
    for (const CaseResult& result : all.cases) {
      if (!is_baseline(result.api)) continue;
      const bool runs = GetParam() || result.api == "openmp";
      EXPECT_EQ(result.time && result.verification, runs)
          << result.id << result.reason.value_or("");
      EXPECT_EQ(result.reason.value_or("").find("needs an NVIDIA GPU") == std::string::npos, runs);
      const auto against = std::ranges::count_if(all.comparisons, [&](const Comparison& each) {
        return each.b == result.id && !is_baseline(find_case(all, each.a).api);
      });
      EXPECT_EQ(against, runs ? 2 : 0);
    }
  }
  if (!GetParam()) return;
  const ProcessResult missing =
      run("TWINKERN_CUBLAS=none twinkern run dot --size 9 --variant cublas --no-ceilings");
  EXPECT_THAT(missing.err, HasSubstr("cuBLAS was not found. Install"));
}

TEST_P(Sparse, EveryRealMatrixIsMultipliedAndSolvedOrRefused) {
  const Path folder = shared_data() / "matrices";
  if (!exists(folder)) GTEST_SKIP() << "there is no " << folder << "; set TWINKERN_SHARED";
  expect_verified("run spmv --api opencl --variant tuned --matrix " + shell_word(folder), 11);
  const Results solved =
      results_of("run cg --api opencl --variant tuned --matrix " + shell_word(folder));
  EXPECT_EQ(std::ranges::count(solved.cases, Status::ok, &CaseResult::status), 8);
}

using SparseStudy = Sparse;
INSTANTIATE_TEST_SUITE_P(Cpu, SparseStudy, testing::Values(false));

TEST_P(SparseStudy, OclgrindFindsNoRaceOrBadAccess) {
  if (!find_program("oclgrind")) GTEST_SKIP() << "oclgrind is not installed";
  for (const std::string target :
       {"dot --size 1003", "spmv --matrix laplace3d:5,powerlaw:200 --set tile=64 --set lanes=1,8",
        "cg --matrix laplace2d:3,laplace2d:20 --set iterations=3 --set jacobi=1"}) {
    expect_clean_under_oclgrind(target);
  }
}

TEST_P(SparseStudy, ArchOptionsTakesTheUsersMatrices) {
  write_general("mine/a.mtx", "2 2 4\n1 1 2\n2 2 2\n1 2 1\n2 1 1\n");
  const Results all = results_of("study arch-options --quick --matrix mine --block 32");
  for (const CaseResult& result : all.cases) {
    EXPECT_EQ(result.status, Status::ok) << result.id;
    EXPECT_EQ(result.params.contains("matrix") && result.params.at("matrix") == Value("a"),
              result.workload != "dot");
  }
  EXPECT_EQ(all.cases.size(), 15U);
  EXPECT_THAT(read_file(path("out/report.html")), HasSubstr("where the time goes"));
}

}  // namespace
}  // namespace twinkern::test
