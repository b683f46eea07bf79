#include <nlohmann/json.hpp>

#include "tests/support/program.hpp"
#include "tests/support/ptx.hpp"

namespace twinkern::test {
namespace {

using nlohmann::json;

class PtxCommands : public InFolder {
 protected:
  void SetUp() override {
    write_file(path("a.ptx"), sample_ptx("cuda_compute_70"));
    write_file(path("b.ptx"), sample_ptx("opencl_nvidia"));
  }
};

TEST_F(PtxCommands, CountGivesThePromisedJsonWithoutAnyToolkit) {
  const ProcessResult result =
      run("TWINKERN_PTXAS=none twinkern ptx count a.ptx - --format json < b.ptx");
  ASSERT_EQ(result.status, 0) << result.err;
  const json files = json::parse(result.out)["files"];
  EXPECT_EQ(files[0]["path"], "a.ptx");
  EXPECT_EQ(files[0]["version"], "8.8");
  EXPECT_EQ(files[1]["target"], "sm_90");
  EXPECT_THAT(files[0]["no_assembler_reason"].get<std::string>(), HasSubstr("TWINKERN_PTXAS"));
  const json& function = files[0]["functions"][0];
  EXPECT_EQ(function["name"], "ez");
  EXPECT_EQ(function["demangled"], "ez");
  EXPECT_EQ(function["kind"], "entry");
  EXPECT_EQ(function["instructions"], 31);
  EXPECT_EQ(function["opcodes"]["ld.global.f64"], 5);
  EXPECT_EQ(function["classes"]["float64"], 5);
  EXPECT_EQ(function["bytes"]["load.global"], 40);
  EXPECT_TRUE(function["resources"].is_null());
  EXPECT_THAT(run("twinkern ptx count a.ptx --format csv").out,
              HasSubstr("\na.ptx,ez,entry,ptx,opcodes,sub.f64,3\n"));
}

TEST_F(PtxCommands, DiffTellsItsOutcomeInEveryFormat) {
  for (const std::string format : {"table", "json", "csv", "markdown", "latex"}) {
    const ProcessResult result = run("twinkern ptx diff a.ptx b.ptx --format " + format);
    EXPECT_EQ(result.status, 1) << format;
    EXPECT_THAT(result.out, HasSubstr("0dBFE0000000000000")) << format;
    EXPECT_THAT(result.out, Not(HasSubstr("\x1b")));
    EXPECT_EQ(run("twinkern ptx diff a.ptx <(sed 's/%rd/%q/g' a.ptx) --format " + format).status,
              0);
  }
  const json fma = json::parse(run("twinkern ptx diff a.ptx b.ptx --format json")
                                   .out)["diffs"][0]["functions"][0]["findings"][0];
  EXPECT_EQ(fma["kind"], "fma");
  EXPECT_EQ(fma["a_lines"], json({48, 49}));
  EXPECT_EQ(fma["b_lines"], json({51}));
}

TEST_F(PtxCommands, DiffIsLaidOutAsAsked) {
  const std::string command = "twinkern ptx diff a.ptx <(sed 's/+296/+304/' a.ptx) ";
  EXPECT_THAT(run(command).out,
              testing::ContainsRegex(R"(\+296\] +\| 45  ld.global.f64 %fd2, \[%rd9\+304\])"));
  const std::string unified = run(command + "-u --context 0").out;
  EXPECT_THAT(unified, HasSubstr("- 45     ld.global.f64 %fd2, [%rd9+296]\n+    45  ld.global"));
  EXPECT_THAT(unified, Not(HasSubstr("add.s64")));
  EXPECT_THAT(run(command + "--color always").out, HasSubstr("\x1b[1;7;32m[%rd9+304]\x1b[0m"));
  EXPECT_THAT(run(command + "--summary").out, Not(HasSubstr("+304")));
  for (const std::string& line :
       split(run(command + "--width 50 --context all | grep %").out, '\n'))
    EXPECT_LE(line.size(), 50U) << line;
}

TEST_F(PtxCommands, OfALongInitialiserOnlyTheChangeIsShown) {
  const std::string ones = join(Strings(5000, "1"), ", ");
  write_file(path("a.ptx"), ptx_header + ".const .b8 t[] = {" + ones + ", 77, " + ones + "};");
  const std::string out = run("twinkern ptx diff a.ptx <(sed s/77/78/ a.ptx) -u").out;
  EXPECT_THAT(out, testing::AllOf(HasSubstr("1, 77, 1"), HasSubstr("1, 78, 1")));
  EXPECT_LT(out.size(), 2000U);
}

TEST_F(PtxCommands, AnOutputThatIsAPipeStaysOne) {
  EXPECT_THAT(
      run("mkfifo p; timeout 20 cat p & twinkern ptx graph a.ptx -o p; wait; stat -c %F p").out,
      testing::AllOf(HasSubstr("digraph"), HasSubstr("fifo")));
}

TEST_F(PtxCommands, AWorkloadIsDiffedWithItsSourceLines) {
  const ProcessResult result = run("twinkern ptx diff fdtd --kernel fdtd_ez --line-info -u");
  EXPECT_EQ(result.status, 1) << result.err;
  EXPECT_THAT(result.out, testing::ContainsRegex("fdtd.cu:[0-9]+: return ez \\+ HALF"));
  EXPECT_THAT(result.out, testing::ContainsRegex("fdtd.cl:[0-9]+: return ez \\+ HALF"));
  EXPECT_THAT(result.out, Not(HasSubstr("fdtd_mur")));
  EXPECT_THAT(
      run("twinkern ptx diff fdtd --api cuda --variant matched,index64 --kernel fdtd_ez").out,
      HasSubstr("B has 64-bit index arithmetic where A has 32-bit"));
}

TEST_F(PtxCommands, EveryClangCountsAnOpenclKernelsOwnBody) {
  write_file(path("k.cl"), R"(
    __attribute__((noinline)) float twice(float x) { return 2 * x; }
    __kernel void flip(__global float* a) {
      __local float tile[64];
      tile[get_local_id(0)] = twice(a[get_global_id(0)]);
      barrier(CLK_LOCAL_MEM_FENCE);
      a[get_global_id(0)] = tile[63 - get_local_id(0)];
    })");
  int versions = 0;
  for (int version = 15; version <= 24; ++version) {
    const std::string clang = "clang-" + std::to_string(version);
    if (!find_program(clang)) continue;
    ++versions;
    const ProcessResult result =
        run("TWINKERN_CLANG=" + clang + " twinkern ptx count k.cl --compiler clang --format json");
    ASSERT_EQ(result.status, 0) << result.err;
    const json functions = json::parse(result.out)["files"][0]["functions"];
    ASSERT_EQ(functions.size(), 2U) << clang;
    EXPECT_EQ(functions[0]["name"], "twice") << clang;
    EXPECT_EQ(functions[1]["name"], "flip") << clang;
    for (const char* group : {"load.global", "store.shared", "load.shared", "store.global"})
      EXPECT_EQ(functions[1]["classes"][group], 1) << clang << ' ' << group;
  }
  if (versions == 0) GTEST_SKIP() << "no clang has its version in its name";
}

TEST_F(PtxCommands, GraphDrawsBothApis) {
  ASSERT_EQ(run("twinkern ptx graph fdtd --kernel fdtd_ez -o ez.svg").status, 0);
  const std::string svg = read_file(path("ez.svg"));
  for (const char* part : {"<svg", "matched/cuda", "matched/opencl", "fma.rn.f64", "arg0[i+19]"})
    EXPECT_THAT(svg, HasSubstr(part));
  EXPECT_THAT(run("cp a.ptx 'a\"\\.ptx'; twinkern ptx graph a\\\"* --kind cfg | dot -Tsvg").out,
              HasSubstr("31 instructions"));
}

TEST_F(PtxCommands, DumpTakesIncludesAndDefinesAndKeepsAnEditedFile) {
  write_file(path("my headers/factor.h"), "#define FACTOR 77\n");
  write_file(path("src/near.h"), "#include <factor.h>\n");
  const std::string body = "int* a) { a[0] = FACTOR * a[1] + EXTRA; }\n";
  write_file(path("src/k.cu"), "\xEF\xBB\xBF#include \"near.h\"\r\n__global__ void k(" + body);
  write_file(path("src/k.cl"), "#include \"near.h\"\n__kernel void k(__global " + body);
  const std::string dump = "twinkern ptx dump src/k.cu src/k.cl -I 'my headers' -DEXTRA=5 -o out";
  const ProcessResult result = run(dump);
  ASSERT_EQ(result.status, 0) << result.err;
  const std::string first = read_file(path("out/k-cuda.ptx"));
  EXPECT_THAT(first, HasSubstr(", 77, 5;"));
  EXPECT_THAT(read_file(path("out/k-opencl.ptx")), HasSubstr(", 77, 5;"));
  EXPECT_THAT(run("twinkern ptx diff out").out, HasSubstr("k(int*) against k\n"));

  write_file(path("my headers/factor.h"), "#define FACTOR 79\n");
  EXPECT_THAT(run(dump).err, HasSubstr("k-cuda.ptx.1"));
  EXPECT_THAT(read_file(path("out/k-cuda.ptx")), HasSubstr(", 79, 5;"));
  EXPECT_EQ(read_file(path("out/k-cuda.ptx.1")), first);
}

TEST_F(PtxCommands, ASourceIsCompiledWholeDespiteOddLineEndsAndANul) {
  write_file(path("k.cu"), std::string("// one") + '\0' + "\r__global__ void last() {}\r");
  EXPECT_THAT(run("twinkern ptx dump k.cu").out, HasSubstr(".entry _Z4lastv"));
}

TEST_F(PtxCommands, BadInputGetsStatusTwoAndItsCause) {
  write_file(path("bad.cl"), "__kernel void k() {\n  oops; }\n");
  const std::vector<std::pair<std::string, std::string>> cases{
      {"head -c 700 a.ptx > cut.ptx; twinkern ptx diff a.ptx cut.ptx", "cut.ptx:3"},
      {"echo '<html>' > page; twinkern ptx count page", "page:1:1: this is not PTX"},
      {"truncate -s 2G big.ptx; twinkern ptx count big.ptx", "over the limit of 1.0 GiB"},
      {"twinkern ptx count gone.ptx", "cannot read gone.ptx"},
      {"mkdir none; twinkern ptx count none", "no .ptx file"},
      {"twinkern ptx diff fdtf", "did you mean 'fdtd'"},
      {"twinkern ptx cuont a.ptx", "did you mean 'count'"},
      {"twinkern ptx", "a command is needed"},
      {"twinkern ptx diff a.ptx", "needs two modules"},
      {"twinkern ptx diff a.ptx a.ptx b.ptx", "at most 2"},
      {"twinkern ptx diff a.ptx b.ptx --kernel ez,ex", "unknown function 'ex'"},
      {"twinkern ptx diff a.ptx b.ptx --context -1", "--context"},
      {"twinkern ptx count a.ptx --size 18", "--size: is for a workload"},
      {"twinkern ptx count a.ptx -DX", "--define: is for"},
      {"twinkern ptx count a.ptx --arch hopper", "--arch"},
      {"twinkern ptx count a.ptx --block 0", "--block"},
      {"TWINKERN_PTXAS=none twinkern ptx count a.ptx --sass", "TWINKERN_PTXAS"},
      {"twinkern ptx dump bad.cl", "bad.cl:2:3"},
      {"twinkern ptx dump fdtd", "name a folder"},
      {"twinkern ptx graph a.ptx -o a.ptx", "unknown format 'ptx'"},
      {"t=$(command -v twinkern); PATH= $t ptx graph a.ptx --format svg", "apt install graphviz"}};
  for (const auto& [command, cause] : cases) {
    const ProcessResult result = run(command);
    EXPECT_EQ(result.status, 2) << command;
    EXPECT_THAT(result.err, HasSubstr(cause)) << command;
    EXPECT_EQ(result.out, "") << command;
  }
}

}  // namespace
}  // namespace twinkern::test
