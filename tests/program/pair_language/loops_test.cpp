#include "tests/program/pair_language/language_pairs.hpp"

namespace twinkern::test {
namespace {

using testing::AllOf;

class PairLoops : public LanguagePairs {
 protected:
  void write_countdown() const {
    pair_file(R"(threads = [64]
block = 64
args = [{ name = "left", type = "i32", count = 64, init = { formula = "i % 6" }, expect = 0 },
        { name = "y", type = "i32", count = 64, init = "ones", expect = 64 },
        { name = "more", type = "i32", count = 1, init = "ones" }]
[[launch]]
repeat = 9000
until = "more"
launch = [{ fill = { buffer = "more", byte = 0 } }, { kernel = "count" }]
)");
    sources(R"(KERNEL count(GLOBAL int* left, GLOBAL int* y, GLOBAL int* more) {
      y[INDEX] *= 2;
      if (left[INDEX] > 0) { left[INDEX] -= 1; *more = 1; } })");
  }
};

TEST_P(PairLoops, NamesFollowTheSwapsOfNestedGroups) {
  pair_file(R"(threads = [64]
block = 64
args = [{ name = "a", type = "i32", count = 64, init = "iota", expect = { formula = "i + 99" } },
        { name = "b", type = "i32", count = 64, init = "none" },
        { name = "add", type = "i32", value = "10 * row + pass" }]
[[launch]]
repeat = 3
counter = "row"
[[launch.launch]]
repeat = 3
swap = [["a", "b"]]
launch = [{ kernel = "k" }]
)");
  sources("KERNEL k(GLOBAL int* a, GLOBAL int* b, int add) { b[INDEX] = a[INDEX] + add; }");
  expect_verified("run k.toml");
  change("k.toml", R"(expect = { formula = "i + 99" })", "output = true");
  change("k.cl", "+ add", "+ add + (add == 11)");
  EXPECT_THAT(failure(), HasSubstr("first differ after launch 5 of 9 (k), in a."));
  expect_faults(
      {{R"([["a", "b"]])", R"(["a"])", "k.toml:13: swap: takes [\"a\", \"b\"]"},
       {R"([["a", "b"]])", R"(["a", "add"])", "swap: takes buffers, pointers or textures"},
       {"64, init = \"none\"", "65, init = \"none\"", "must have the same type and count"},
       {"counter = \"row\"", "counter = \"pass\"", "'pass' already has a meaning"},
       {"repeat = 3\ncounter", "counter", "counter: needs repeat"},
       {"repeat = 3", "repeat = 3\nkernl = 1", "unknown key 'kernl'"},
       {R"({ kernel = "k" })", "{ kernel = \"k\" },\n{ args = [\"c\"], kernel = \"k\" }",
        "k.toml:15: args: unknown argument 'c'"},
       {"\"b\", type = \"i32\"", "\"b\", type = \"i33\"", "k.toml:6: type"}});
}

TEST_P(PairLoops, ALoopEndsWithItsFlag) {
  write_countdown();
  expect_verified("run k.toml");
  change("k.toml", "expect = 64", "output = true");
  change("k.cl", "y[INDEX] *= 2", "y[INDEX] *= y[INDEX] == 4 ? 3 : 2");
  EXPECT_THAT(failure(), HasSubstr("first differ after launch 6 of 12 (count), in y."));
}

TEST_P(PairLoops, UnlikeNumbersOfPassesAreTold) {
  write_countdown();
  change("k.toml", "expect = 64", "scratch = true");
  change("k.cl", "left[INDEX] -= 1", "left[INDEX] = 0");
  expect_verified("run k.toml");
  EXPECT_THAT(scope(), HasSubstr("`until` took 6 passes in CUDA, and 2 in OpenCL"));
}

TEST_P(PairLoops, ASidesKernelServesTheStepsOfAGroup) {
  pair_file(R"(threads = [64]
block = 64
args = [{ name = "y", type = "i32", count = 64, init = "ones", expect = 10 }]
[[launch]]
repeat = 2
cuda = { kernel = "add" }
opencl = { kernel = "add" }
launch = [{ block = 32 }, { kernel = "twice" }]
)");
  sources(R"(KERNEL add(GLOBAL int* y) { y[INDEX] += 1; }
    KERNEL twice(GLOBAL int* y) { y[INDEX] *= 2; })");
  expect_verified("run k.toml");
}

TEST_P(PairLoops, ACopyDoesNotCountAsTheKernelsWork) {
  pair_file(R"(threads = [64]
block = 64
args = [{ name = "x", type = "f32", count = 64 },
        { name = "y", type = "f32", count = 64, output = true },
        { name = "n", type = "i32", value = 64 }]
launch = [{ copy = ["x", "y"] }, { kernel = "twice", args = ["y", "n"] }]
)");
  sources("KERNEL twice(GLOBAL float* y, int n) { if (INDEX < n) y[INDEX] *= 2; }");
  expect_verified("run k.toml");
  change("k.toml", "value = 64", "value = 0");
  EXPECT_THAT(unverified_reason(), HasSubstr("the copies and fills alone give these outputs"));
}

TEST_P(PairLoops, ARuleSparesADerivedParameterACaseThatItCannotTake) {
  pair_file(R"(threads = ["m"]
block = 16
kernel = "k"
require = "k > 0"
args = [{ name = "y", type = "i32", count = "m", expect = 7 }]
params = { k = [0, 2], m = { formula = "64 / k" } }
)");
  sources("KERNEL k(GLOBAL int* y) { y[INDEX] = 7; }");
  const Results results = results_of("run k.toml", 0);
  EXPECT_THAT(results.cases.front().reason.value_or(""), HasSubstr("requires k > 0"));
  EXPECT_EQ(results.cases.back().status, Status::ok);
}

TEST_P(PairLoops, ALoopThatReachesItsBoundFails) {
  write_countdown();
  change("k.toml", "9000", "6");
  change("k.cl", "left[INDEX] > 0", "true");
  EXPECT_THAT(reason_in(results_of("run k.toml", 1), "opencl"),
              AllOf(HasSubstr("the loop at k.toml:10 does not end"),
                    HasSubstr("more is not all zeros after 6 passes")));
  EXPECT_EQ(case_of(results(), "matched", "cuda").status, Status::ok);
}

TEST_P(PairLoops, OneSideCopiesIntoItsVariable) {
  pair_file(R"(threads = [64]
block = 64
args = [{ name = "x", type = "i32", count = 64, init = "iota" },
        { name = "table", type = "i32", count = 4, init = "zeros", symbol = "table" },
        { name = "y", type = "i32", count = 64, expect = { formula = "i < 32 ? 257 : i % 4 + 1" } }]
launch = [{ kernel = "add", args = ["x"] },
          { cuda = { copy = ["x", "table"] } },
          { kernel = "use", cuda = { args = ["y"] }, opencl = { args = ["y", "x"] } },
          { kernel = "mark", args = ["y"] }]
)");
  const std::string both = R"(KERNEL add(GLOBAL int* x) { x[INDEX] += 1; }
    KERNEL mark(GLOBAL int* y) { if (INDEX < 32) y[INDEX] = 257; })";
  sources(both + "__constant__ int table[4]; KERNEL use(int* y) { y[INDEX] = table[INDEX % 4]; }",
          both + "KERNEL use(GLOBAL int* y, GLOBAL int* x) { y[INDEX] = x[INDEX % 4]; }");
  expect_verified("run k.toml");
  expect_faults(
      {{"cuda = { copy = [\"x\", \"table\"] }", "copy = [\"x\"]", "takes [\"from\", \"to\"]"},
       {"[\"x\", \"table\"]", "[\"x\", \"x\"]", "overlaps itself"},
       {"copy = [\"x\", \"table\"]", "fill = { buffer = \"x\", byte = 256 }",
        "out of range for u8"}});
  change("k.toml", "{ cuda = { copy = [\"x\", \"table\"] } },", "");
  EXPECT_THAT(reason_in(results_of("run k.toml", 1), "cuda"), HasSubstr("y[32]: 0 against 1"));
}

TEST_P(PairLoops, OtherCommandsTakeLoopsAndFills) {
  write_countdown();
  for (const std::string command : {"explain k.toml --no-ceilings --budget 0.01", "check k.toml"}) {
    const ProcessResult process = run("twinkern " + command + devices());
    EXPECT_EQ(process.status, 0) << command << process.out << process.err;
  }
}

ON_CPU_AND_GPU(PairLoops);

}  // namespace
}  // namespace twinkern::test
