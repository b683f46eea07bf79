#pragma once

#include <fmt/core.h>

#include "backends/compilers/nvrtc.hpp"
#include "tests/support/program.hpp"

namespace twinkern::test {

/// Runs the program on the drivers of tests/fakes. k.toml has a kernel that lasts NS nanoseconds
/// there.
class OnFakeDrivers : public InFolder {
 protected:
  void SetUp() override {
    try {
      find_nvrtc({});
    } catch (const Unsupported& error) {
      GTEST_SKIP() << error.what();
    }
    write_file(path("vendors/fake.icd"), (fakes_ / "libfake_opencl.so").string() + '\n');
    write_file(path("k.cu"), R"(
#ifndef NS
#define NS 2650
#endif
extern "C" __global__ void k(float* y) { asm volatile("// lasts %0" : : "n"(NS)); y[0] = 1; }
)");
    write_file(path("k.toml"), R"(
cuda = "k.cu"
kernel = "k"
threads = [1]
block = [1]
[[args]]
name = "y"
type = "f32"
count = 1
output = true
)");
  }

  [[nodiscard]] ProcessResult on_fakes(const std::string& variables,
                                       const std::string& command) const {
    return run(
        fmt::format("LD_LIBRARY_PATH='{}':$LD_LIBRARY_PATH OCL_ICD_VENDORS=$PWD/vendors/ {} "
                    "twinkern {}",
                    fakes_.string(), variables, command));
  }

 private:
  Path fakes_ = std::filesystem::read_symlink("/proc/self/exe").parent_path() / "../fakes";
};

}  // namespace twinkern::test
