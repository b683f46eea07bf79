#include "tests/support/pairs.hpp"

namespace twinkern::test {
namespace {

using BenchmarkPairs = Pairs;
INSTANTIATE_TEST_SUITE_P(Cpu, BenchmarkPairs, testing::Values(false));

// The mutation benchmark runs too seldom to notice that a kernel has changed under one of its
// pairs.
TEST_P(BenchmarkPairs, ThoseThatBorrowAWorkloadsKernelsAreVerified) {
  int count = 0;
  for (const Path& file : std::filesystem::directory_iterator("benchmarks/pairs")) {
    if (file.extension() != ".toml" || read_file(file).find("../kernels_") == std::string::npos)
      continue;
    const ProcessResult process = job("run " + shell_word(absolute(file).string()));
    EXPECT_EQ(process.status, 0) << file << process.out << process.err;
    ++count;
  }
  EXPECT_GT(count, 0);
}

}  // namespace
}  // namespace twinkern::test
