#include "tests/program/pair_language/language_pairs.hpp"

namespace twinkern::test {
namespace {

class PairArguments : public LanguagePairs {};

TEST_P(PairArguments, DerivedParametersReachExpressionsAndCompilers) {
  change(
      "k.toml", "{ n = 1000 }",
      R"({ half = { formula = "m / 2" }, n = 1000, m = { formula = "n / 16" }, step = { formula = "1.0 / 4" } })");
  change("k.toml", "output = true", R"(expect = { formula = "half + 62 + 0.25" })");
  const std::string body = "y[i] = 31 + TK_M + (float)TK_STEP;";
  bodies(body, body);
  expect_verified("run k.toml");
  EXPECT_THAT(results().cases.at(0).id, Not(HasSubstr("m=")));
  expect_faults({{"n / 16", "n / half", "its formula needs itself: half -> m -> half"},
                 {"n / 16", "q", "unknown name 'q'"}});
}

TEST_P(PairArguments, PointersMayBeNullOrLieWithinABufferOrAStruct) {
  pair_file(R"(threads = [64]
block = 64
args = [{ name = "pool", type = "i32", count = 2048, init = "iota", writes = 64, expect = { formula = "i >= 1024 && i < 1088 ? (i - 1024) * 3 : i" } },
        { name = "top", within = "pool", offset_bytes = 4096 },
        { name = "none", null = true },
        { name = "factor", type = "i32", value = 3 },
        { name = "job", fields = [{ type = "i32", value = 3 }, { padding = 12 }, { buffer = "top" }] },
        { name = "input", symbol = "input", fields = [{ buffer = "pool" }] }]
launch = [{ kernel = "k", cuda = { args = ["job", "none"] }, opencl = { args = ["pool", "top", "factor", "none"] } }]
)");
  sources(R"(struct Job { int factor; int unused[3]; int* to; };
    struct Input { int* from; }; __constant__ Input input;
    KERNEL k(Job job, float* none) { if (!none) job.to[INDEX] = job.factor * input.from[INDEX] + job.unused[2]; })",
          R"(KERNEL k(GLOBAL int* from, GLOBAL int* to, int factor, GLOBAL float* none) {
      if (!none) to[INDEX] = factor * from[INDEX]; })");
  expect_verified("run k.toml");
  expect_faults(
      {{"= 4096", "= 4096, bytes = 8192", "begins at byte 4096 and ends at 12288 of 'pool'"},
       {"within = \"pool\"", "within = \"factor\"", "takes a buffer, and 'factor' is none"},
       {"\"top\", \"factor\"", "\"job\", \"factor\"", "OpenCL cannot take in a struct"},
       {"null = true", "null = true, count = 1", "count: is not for a null pointer"}});
  change("k.cl", "to[INDEX]", "to[INDEX + 1]");
  EXPECT_THAT(reason_in(results_of("run k.toml", 1), "opencl"), HasSubstr("pool[1024]"));
}

TEST_P(PairArguments, OneFileServesSidesOfOtherTypesAndCounts) {
  write_array("x.npy", Number::f64, 80, [](std::size_t i) { return 1 + i / 7.0L; });
  write_array("k.npy", Number::u64, 64, [](std::size_t i) { return 3 * i; });
  write("k.bin", read_file(path("k.npy")).substr(128));
  pair_file(R"(kernel = "k"
threads = [64]
block = 64
args = [{ name = "x", type = { cuda = "f64", opencl = "f32" }, count = { cuda = 80, opencl = 64 }, init = "x.npy" },
        { name = "y", type = { cuda = "f64", opencl = "f32" }, count = 64, output = true },
        { name = "k", type = { cuda = "u64", opencl = "i32" }, init = "k.bin", output = true }]
)");
  const std::string body = "{ y[INDEX] = x[INDEX] * x[INDEX] - 3 * x[63 - INDEX]; k[INDEX] += 5; }";
  sources("KERNEL k(double* x, double* y, unsigned long long* k) " + body,
          "KERNEL k(GLOBAL float* x, GLOBAL float* y, GLOBAL int* k) " + body);
  expect_verified("run k.toml");
  change("k.cl", "+= 5", "+= 6");
  EXPECT_THAT(failure(), HasSubstr("k[0]: 5 in CUDA, and 6 in OpenCL"));
  change("k.cl", "- 3 *", "- 3.001f *");
  EXPECT_THAT(failure(), HasSubstr("y differs"));
}

class PairStructs : public LanguagePairs {
 protected:
  void SetUp() override {
    LanguagePairs::SetUp();
    pair_file(R"(kernel = "k"
threads = [64]
block = 64
[[args]]
name = "beads"
count = 64
init = "random"
output = true
fields.cuda = [{ name = "kind", type = "u8", range = [1, 4] }, { name = "at", type = "f32x3" },
               { name = "mass", type = "f64", range = [1, 2] }, { name = "ids", type = "i32", length = 3 }]
fields.opencl = [{ name = "kind", type = "u8" }, { name = "x", type = "f32" }, { name = "y", type = "f32" },
                 { name = "z", type = "f32" }, { padding = 8 }, { name = "mass", type = "f64" },
                 { name = "ids", type = "i32", length = 3 }]
)");
    sources(
        R"(struct Bead { unsigned char kind; float3 at; double mass; int ids[3]; };
      KERNEL k(Bead* beads) { Bead& b = beads[INDEX];
        b.at.y = (b.at.x + 100) - 100 + b.at.z; b.mass *= b.kind; b.ids[1] += b.ids[2]; })",
        R"(typedef struct { uchar kind; float x, y, z; int spare[2]; double mass; int ids[3]; } Bead;
      KERNEL k(GLOBAL Bead* beads) { GLOBAL Bead* b = &beads[INDEX];
        b->y = b->x + b->z; b->mass *= b->kind; b->ids[1] += b->ids[2]; b->spare[0] = 7; })");
  }
};

TEST_P(PairStructs, EachFieldIsComparedAsItsOwnTypeAndPaddingNever) {
  expect_verified("run k.toml");
  change("k.cl", "+= b->ids[2]", "+= b->ids[2] + (INDEX == 5)");
  EXPECT_THAT(failure(), HasSubstr("The first is beads[5].ids[1]"));
  change("k.cl", "*= b->kind", "*= b->kind + (INDEX == 3 ? 1e-9 : 0)");
  EXPECT_THAT(failure(), HasSubstr("The first is beads[3].mass"));
  expect_faults({{"{ padding = 8 }", "{ name = \"spare\", type = \"i32\", length = 2 }",
                  "has 8 numbers on one side and 10 on another"},
                 {"range = [1, 4]", "value = 1", "in a buffer, a field takes an init"}});
}

TEST_P(PairStructs, AFileHoldsWholeStructsOfTheFirstSide) {
  struct Bead {
    std::uint8_t kind;
    std::array<float, 3> at;
    double mass;
    std::array<std::int32_t, 3> ids;
  };
  const auto write_beads = [&](const std::string& name, const Bead& bead) {
    const std::vector<Bead> beads(64, bead);
    write(name, std::string(reinterpret_cast<const char*>(beads.data()), 64 * sizeof(Bead)));
  };
  write_beads("before.bin", {3, {1, 2, 4}, 0.5, {7, 8, 9}});
  write_beads("after.bin", {3, {1, 5, 4}, 1.5, {7, 17, 9}});
  change("k.toml", ", range = [1, 4]", "");
  change("k.toml", ", range = [1, 2]", "");
  change("k.toml", "count = 64\ninit = \"random\"",
         "init = \"before.bin\"\nexpect = \"after.bin\"\nrecorded = { cuda = \"after.bin\" }");
  expect_verified("run k.toml");
  change("k.cl", "b->x + b->z", "b->x - b->z");
  EXPECT_THAT(reason_in(results_of("run k.toml", 1), "opencl"),
              HasSubstr("beads[0].y: -3 against 5"));
  expect_faults(
      {{"output = true", "count = 60", "holds 2560 bytes, and 'beads' has 60 structs of 40"}});
}

ON_CPU_AND_GPU(PairArguments);
ON_CPU_AND_GPU(PairStructs);

}  // namespace
}  // namespace twinkern::test
