#include "tests/support/pairs.hpp"

namespace twinkern::test {
namespace {

using testing::AllOf;

class BrokenHostCode : public Pairs {
 protected:
  void SetUp() override {
    Pairs::SetUp();
    if (!find_program("nvcc")) GTEST_SKIP() << "only nvcc takes host code";
  }

  [[nodiscard]] ProcessResult dump(const std::string& source,
                                   const std::string& options = "") const {
    write("old.cu", source);
    return run("twinkern ptx dump old.cu " + options);
  }
};

INSTANTIATE_TEST_SUITE_P(Cpu, BrokenHostCode, testing::Values(false));

TEST_P(BrokenHostCode, TheKernelsRunWithAllThatTheyReach) {
  write("host.h", R"(#ifndef HOST_H
    #define HOST_H 1
    StopWatchInterface* timer;
    double gain(Matrix* m);
    inline int clock_rate() { return cudaDeviceProp().clockRate; }
    #endif)");
  write("old.cu", R"cu(#include <helper_cuda.h>
    #include "../common/book.h"
    #include "host.h"
    #include <stdio.h>
    const char* text = R"(} {
    )";
    enum Step { none, one };
    constexpr int twice(int x) { return 2 * x; }
    const int scale(twice(3));
    template <class T> struct Offset { static constexpr int value = 0; };
    template <> struct Offset<float> { static constexpr int value = 100; };
    struct Counter {
      Counter() : count{0} { checkCudaErrors(cudaThreadSynchronize()); }
      __device__ explicit Counter(int first) : count{first} {}
      __device__ int next();
      int count;
    };
    __device__ int Counter::next() { return count + one; }
    namespace old {
    template <class T> __global__ void fill(T* out) {
      const int gain = scale;
    #ifdef __CUDA_ARCH__
      out[threadIdx.x] = gain * Counter(threadIdx.x).next() + Offset<T>::value;
    #endif
    }
    }
    int main() {
    #ifdef TIMING
      sdkStartTimer(&timer);
    #endif
      HANDLE_ERROR(cudaThreadSynchronize());
    })cu");
  write("old.toml", R"(cuda = "old.cu"
    kernel = "old::fill<float>"
    threads = 32
    block = 32
    [[args]]
    name = "out"
    type = "f32"
    count = 32
    expect = { formula = "6 * (i + 1) + 100" })");
  const ProcessResult process = job("run old.toml");
  EXPECT_EQ(process.status, 0) << process.out << process.err;
  const CaseResult result = results().cases.at(0);
  EXPECT_TRUE(result.verification);
  EXPECT_THAT(present(result.build).compiler,
              HasSubstr("(without its host code and helper_cuda.h, ../common/book.h)"));
}

TEST_P(BrokenHostCode, LinesKeepTheirNumbers) {
  const std::string host = "void host() {\n  cudaGone(R\"(\n)\");\n}\n";
  EXPECT_THAT(dump(host + "__global__ void k(int* a) {\n  a[0] = 1;\n}\n", "--line-info").out,
              AllOf(HasSubstr(".loc\t1 6 3"), HasSubstr("old.cu\"")));
  const ProcessResult process = dump(host + "__global__ void k(int* a) {\n  a[0] = lost;\n}\n");
  EXPECT_EQ(process.status, 2);
  EXPECT_THAT(process.err, AllOf(HasSubstr("old.cu(6): error: identifier \"lost\" is undefined"),
                                 Not(HasSubstr("cudaGone"))));
}

TEST_P(BrokenHostCode, AKernelThatMayNeedAMissingHeaderIsRefused) {
  const std::string kernel = "__global__ void k(int* a) { a[0] = WIDTH; }\n";
  EXPECT_THAT(dump("#include \"config.h\"\n" + kernel).err,
              AllOf(HasSubstr("\"WIDTH\" is undefined"), HasSubstr("taken to be empty: config.h")));
  const std::string with_default =
      "#include \"config.h\"\n#ifndef WIDTH\n#define WIDTH 16\n#endif\n" + kernel;
  EXPECT_THAT(dump(with_default).err, AllOf(HasSubstr("old.cu:2 tests the macro WIDTH"),
                                            HasSubstr("taken to be empty: config.h")));
  EXPECT_THAT(dump(with_default, "-D WIDTH=77").out, HasSubstr(", 77;"));
  const std::string indirect =
      "#include \"config.h\"\n#define TWICE(x) (2 * (x))\n#define LEVEL (DEPTH)\n"
      "#if TWICE(LEVEL) > 2\n#define WIDTH 77\n#else\n#define WIDTH 16\n#endif\n" +
      kernel;
  EXPECT_THAT(dump(indirect).err, HasSubstr("old.cu:4 tests the macro DEPTH"));
  EXPECT_THAT(dump(indirect, "-D DEPTH=2").out, HasSubstr(", 77;"));
}

TEST_P(BrokenHostCode, AKernelStillCannotCallAHostFunction) {
  const ProcessResult process = dump(R"(__device__ int pick(double) { return 1; }
    int pick(float) { return cudaGone(); }
    __global__ void k(int* a) { a[0] = pick(1.0f); })");
  EXPECT_EQ(process.status, 2);
  EXPECT_THAT(process.err, HasSubstr("calling a __host__ function"));
}

}  // namespace
}  // namespace twinkern::test
