#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "backends/ptx_compilers.hpp"
#include "core/util/random.hpp"
#include "emulator/bound_kernel.hpp"
#include "emulator/instructions/real_formats.hpp"
#include "emulator/loaded_module.hpp"

// These tests run code that other people's libraries and compilers generate.
namespace twinkern::emulator {
namespace {

using LibraryWords = std::vector<std::uint32_t>;

class LibraryKernels : public testing::Test {
 protected:
  /// Skips the test where no compiler finds the header.
  void compile(const std::string& file, const std::string& header, const std::string& architecture,
               const std::string& compiler = "") {
    Program program{.name = "library", .path = "tests/kernels/" + file};
    program.architecture = architecture;
    program.sources[Language::cuda] = "#if !__has_include(<" + header + ">)\n#error absent\n#endif";
    try {
      compile_cuda_to_ptx(program, {compiler});
    } catch (const std::runtime_error& error) {
      GTEST_SKIP() << "no CUDA compiler finds " << header << ": " << error.what();
    }
    program.sources[Language::cuda] = read_file(program.path);
    load(compile_cuda_to_ptx(program, {compiler}).image);
  }

  void load(const std::string& ptx) { module_ = std::make_unique<LoadedModule>(ptx, memory_); }

  template <class T>
  std::uint64_t address_of(std::vector<T>& values) {
    return mappings_.emplace_back(memory_.map(std::as_writable_bytes(std::span(values))))->address;
  }

  void launch(const std::string& kernel, const std::vector<std::uint64_t>& values,
              const LaunchSettings& settings = {.block = {128, 1, 1}}) {
    std::vector<const void*> arguments;
    arguments.reserve(values.size());
    for (const std::uint64_t& value : values) arguments.push_back(&value);
    BoundKernel(module_->kernel(kernel), settings).launch(arguments.data());
    mappings_.clear();
  }

  LibraryWords output_of(const std::string& kernel, std::size_t words) {
    LibraryWords output(words);
    launch(kernel, {address_of(input_), address_of(output)});
    return output;
  }

  /// Gives each thread's inclusive sum and then its total within its group. Group 0 takes no part.
  [[nodiscard]] LibraryWords group_sums(const std::function<unsigned(unsigned)>& group_of) const {
    LibraryWords sums(256);
    for (unsigned thread = 0; thread < 128; ++thread) {
      for (unsigned other = 0; other < 128; ++other) {
        if (group_of(thread) == 0 || group_of(other) != group_of(thread)) continue;
        if (other <= thread) sums[thread] += input_[other];
        sums[128 + thread] += input_[other];
      }
    }
    return sums;
  }

  void expect_cub_results() {
    LibraryWords expected(513);
    std::inclusive_scan(input_.begin(), input_.end(), expected.begin());
    expected[512] = expected[511];
    EXPECT_EQ(output_of("block_sums", 513), expected);

    expected = group_sums([](unsigned thread) { return 1 + thread / 8; });
    const LibraryWords of_warps = group_sums([](unsigned thread) { return 1 + thread / 32; });
    for (unsigned thread = 128; thread < 256; ++thread) expected[thread] = of_warps[thread];
    EXPECT_EQ(output_of("warp_sums", 256), expected);

    expected = input_;
    std::ranges::sort(expected);
    EXPECT_EQ(output_of("radix_sort", 512), expected);

    expected.assign(256, 0);
    for (const std::uint32_t value : input_) ++expected[value % 256];
    EXPECT_EQ(output_of("histogram", 256), expected);
  }

  void expect_group_results() {
    EXPECT_EQ(output_of("tiles_of_8", 256), group_sums([](unsigned t) { return 1 + t / 8; }));
    EXPECT_EQ(output_of("tiles_of_64", 256), group_sums([](unsigned t) { return 1 + t / 64; }));
    EXPECT_EQ(output_of("coalesced", 256),
              group_sums([&](unsigned t) { return input_[t] % 3 == 0 ? 0 : 1 + t / 32; }));
    EXPECT_EQ(output_of("labelled", 256),
              group_sums([&](unsigned t) { return 1 + t / 32 * 5 + input_[t] % 5; }));
    EXPECT_EQ(output_of("reverse", 512), LibraryWords(input_.rbegin(), input_.rend()));
  }

 private:
  AddressSpace memory_;
  std::vector<Mapping> mappings_;
  std::unique_ptr<LoadedModule> module_;
  LibraryWords input_ = [] {
    LibraryWords words(512);
    for (std::size_t k = 0; k < words.size(); ++k) words[k] = random_bits(1, k);
    return words;
  }();
};

/// The factors are small integers in f16, so the product is exact in any order.
struct ExactProduct {
  std::vector<std::uint16_t> a;
  std::vector<std::uint16_t> b;
  std::vector<float> c;

  ExactProduct(std::size_t m, std::size_t n, std::size_t depth)
      : a(drawn(1, m * depth)), b(drawn(2, depth * n)), c(m * n) {
    for (std::size_t at = 0; at < c.size(); ++at) {
      for (std::size_t k = 0; k < depth; ++k) {
        c[at] += static_cast<float>(real_value(Type::f16, a[at / n * depth + k]) *
                                    real_value(Type::f16, b[k * n + at % n]));
      }
    }
  }

  static std::vector<std::uint16_t> drawn(std::uint64_t seed, std::size_t count) {
    std::vector<std::uint16_t> values(count);
    for (std::size_t k = 0; k < count; ++k)
      values[k] =
          rounded_bits(Type::f16, std::round(50 * random_real(seed, k)), RoundingMode::zero);
    return values;
  }
};

TEST_F(LibraryKernels, CubRunsFromItsMainHeaderWithNvrtc) {
  compile("cub_algorithms.cu", "cub/block/block_scan.cuh", "90", "nvrtc");
  if (!IsSkipped()) expect_cub_results();
}

TEST_F(LibraryKernels, CooperativeGroupsRunWithShufflesAlone) {
  compile("cooperative_groups.cu", "cooperative_groups.h", "75");
  if (!IsSkipped()) expect_group_results();
}

TEST_F(LibraryKernels, CooperativeGroupsRunWithReduxAndAsynchronousCopies) {
  compile("cooperative_groups.cu", "cooperative_groups.h", "90");
  if (!IsSkipped()) expect_group_results();
}

TEST_F(LibraryKernels, WmmaMultipliesMatrices) {
  compile("wmma_product.cu", "mma.h", "75");
  if (IsSkipped()) return;
  ExactProduct product(32, 32, 48);
  std::vector<float> found(product.c.size());
  launch("doubled_product", {address_of(product.a), address_of(product.b), address_of(found)});
  for (float& value : product.c) value *= 2;
  EXPECT_EQ(found, product.c);
}

TEST_F(LibraryKernels, TritonMultipliesMatricesWhoseLastTileIsPartial) {
  load(read_file("tests/kernels/triton_product.ptx"));
  ExactProduct product(48, 32, 80);
  std::vector<float> found(product.c.size());
  launch("matmul",
         {address_of(product.a), address_of(product.b), address_of(found), 48, 32, 80, 0, 0},
         {.grid = {2, 2, 1}, .block = {32, 1, 1}, .dynamic_shared_bytes = 1536});
  EXPECT_EQ(found, product.c);
}

}  // namespace
}  // namespace twinkern::emulator
