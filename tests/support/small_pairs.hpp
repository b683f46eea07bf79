#pragma once

#include <fmt/core.h>

#include "tests/support/pairs.hpp"

namespace twinkern::test {

/// The fixture writes a pair file k.toml with one kernel k(x, y, n), whose two bodies a test gives.
class SmallPairs : public Pairs {
 protected:
  void SetUp() override {
    Pairs::SetUp();
    write("k.toml", R"(cuda = "k.cu"
opencl = "k.cl"
kernel = "k"
threads = ["n"]
params = { n = 1000 }
args = [{ name = "x", type = "f32", count = "n" },
        { name = "y", type = "f32", count = "n", output = true },
        { name = "n", type = "i32", value = "n" }]
)");
  }

  void bodies(const std::string& cuda, const std::string& opencl,
              const std::string& type = "float") const {
    write("k.cu", fmt::format("__global__ void k(float* x, {0}* y, int n) {{\n"
                              "  const int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
                              "  if (i < n) {{ {1} }}\n}}\n",
                              type, cuda));
    write("k.cl", fmt::format("__kernel void k(__global float* x, __global {0}* y, int n) {{\n"
                              "  const int i = get_global_id(0);\n"
                              "  if (i < n) {{ {1} }}\n}}\n",
                              type, opencl));
  }

  void append(const std::string& text) const { write("k.toml", read_file(path("k.toml")) + text); }

  /// Runs the pair, expects both twins to fail for the same reason, and returns that reason.
  [[nodiscard]] std::string failure(const std::string& options = "") const {
    const Results all = results_of("run k.toml" + options, 1);
    EXPECT_EQ(reason_in(all, "cuda"), reason_in(all, "opencl"));
    return reason_in(all, "cuda");
  }

  /// Runs the pair, expects the status 3, and returns why the first case was not verified.
  [[nodiscard]] std::string unverified_reason() const {
    const CaseResult first = results_of("run k.toml", 3).cases.at(0);
    EXPECT_FALSE(first.verification);
    EXPECT_TRUE(first.time);
    return first.unverified.value_or("");
  }
};

}  // namespace twinkern::test
