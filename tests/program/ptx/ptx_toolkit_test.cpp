// The tests here run the `ptx` commands with NVIDIA's own programs.
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "backends/binary_tools.hpp"
#include "backends/compilers/toolkit.hpp"
#include "backends/cubin_tools.hpp"
#include "ptx_tools/parse/printer.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/program.hpp"
#include "tests/support/ptx.hpp"

namespace twinkern::test {
namespace {

using nlohmann::json;

class PtxToolkit : public InFolder {
 protected:
  void SetUp() override {
    try {
      for (const char* name : {"ptxas", "nvdisasm", "cuobjdump"}) find_toolkit_programs(name);
      nvcc = absolute(find_toolkit_programs("nvcc")[0].program).string() + ' ';
    } catch (const Unsupported& error) {
      GTEST_SKIP() << error.what();
    }
    std::filesystem::copy("tests/kernels", path(""));
  }

  [[nodiscard]] json json_of(const std::string& arguments) const {
    const ProcessResult result = run("twinkern ptx " + arguments + " --format json");
    if (result.status > 1) throw std::runtime_error(result.err);
    return json::parse(result.out);
  }

  /// The SASS is compared by nvdisasm's own text and encodings, not by twinkern's diff. Returns the
  /// number of instructions.
  static std::size_t expect_same_sass_when_printed(const std::string& text) {
    const Assembler assembler = find_assemblers()[0];
    const ptx::Module module = ptx::parse(text);
    ptx::Both<std::string> code;
    for (const int side : {0, 1}) {
      const std::string listing =
          disassemble(assembler.assemble(side == 0 ? text : ptx::print(module), "sm_90").image);
      for (const std::string& line : split(listing, '\n')) {
        if (line.find("/* 0x") != std::string::npos) code[side] += trim(line) + '\n';
      }
    }
    EXPECT_TRUE(code[0] == code[1]);
    return std::ranges::count(code[0], ';');
  }

  std::string nvcc;
};

TEST_F(PtxToolkit, PrintedSamplesGiveTheSameSass) {
  for (const char* name :
       {"syntax/ptx_8", "opencl_clang", "producers/triton", "producers/rust", "producers/nvrtc_9"})
    EXPECT_GT(expect_same_sass_when_printed(sample_ptx(name)), 10U) << name;
}

TEST_F(PtxToolkit, PrintedCubAndThrustGiveTheSameSass) {
  ASSERT_EQ(run(nvcc + "-arch=compute_90 -ptx library.cu").status, 0);
  EXPECT_GT(expect_same_sass_when_printed(read_file(path("library.ptx"))), 5000U);
  for (const json& function :
       json_of("count library.ptx --sass")["files"][0]["functions"].get<std::vector<json>>()) {
    EXPECT_THAT(function["demangled"].get<std::string>(), HasSubstr("::"));
    EXPECT_FALSE(function["classes"].contains("unknown"));
    EXPECT_FALSE(function["sass"]["classes"].contains("unknown"));
  }
}

TEST_F(PtxToolkit, PrintedCubAndThrustGiveTheSameSassWithDebugging) {
  ASSERT_EQ(run(nvcc + "-G -arch=compute_90 -ptx library.cu").status, 0);
  EXPECT_GT(expect_same_sass_when_printed(read_file(path("library.ptx"))), 50000U);
}

TEST_F(PtxToolkit, EachDifferenceThatACompilerMakesIsPutIntoWords) {
  const auto findings = [&](const std::string& a, const std::string& b) {
    const auto dump = [](const char* name, const std::string& options) {
      return fmt::format("twinkern ptx dump findings.cu -o {}.ptx --cuda-options='-DX {}'", name,
                         options);
    };
    EXPECT_EQ(run(dump("a", a) + " && " + dump("b", b)).status, 0);
    Strings texts;
    const json diff = json_of("diff a.ptx b.ptx");
    for (const json& finding : diff["diffs"][0]["functions"][0]["findings"]) {
      texts.push_back(finding["text"]);
      EXPECT_FALSE(finding["a_lines"].empty() || finding["b_lines"].empty()) << finding;
    }
    return join(texts, "\n");
  };
  EXPECT_EQ(findings("", "--fmad=false"), "B has a mul and an add or sub where A has one fma");
  EXPECT_EQ(findings("-DINDEX=size_t", ""), "A has 64-bit index arithmetic where B has 32-bit");
  EXPECT_EQ(findings("", "--prec-div=false"),
            "B has approximate division where A has exact (correctly rounded)");
  EXPECT_EQ(findings("", "-DPOINT=float2"), "B has vector loads where A has scalar ones");
  EXPECT_EQ(findings("", "-DRESTRICT=__restrict__"),
            "B has read-only loads where A has ordinary ones");
  EXPECT_EQ(findings("", "-DUNROLL=4"), "B unrolls a loop 4 times as far as A");
  EXPECT_EQ(findings("-DUNROLL=8", "-DUNROLL=4"), "A unrolls a loop 2 times as far as B");
  EXPECT_EQ(findings("-DUNROLL=4", "-DUNROLL=6"), "B unrolls a loop 6 times, and A 4 times");
  EXPECT_THAT(findings("-DCOUNT=6 -DUNROLL=6", "-DCOUNT=6"),
              testing::StartsWith("A unrolls a loop of B's fully: it has that work 6 times"));
  EXPECT_EQ(findings("-DCOUNT=6", "-DCOUNT=12"), "");
}

TEST_F(PtxToolkit, SassShowsWhetherADifferenceSurvives) {
  const auto write = [&](const char* name, const std::string& arithmetic) {
    write_file(
        path(name),
        ptx_header +
            kernel(
                "ld.param.u64 %rd1, [x]; ld.global.f32 %f1, [%rd1]; ld.global.f32 %f2, [%rd1+4];" +
                arithmetic + "st.global.f32 [%rd1], %f4; ret;"));
  };
  write("fused.ptx", "fma.rn.f32 %f4, %f1, %f1, %f2;");
  write("free.ptx", "mul.f32 %f3, %f1, %f1; add.f32 %f4, %f3, %f2;");
  write("rounded.ptx", "mul.rn.f32 %f3, %f1, %f1; add.rn.f32 %f4, %f3, %f2;");
  const ProcessResult result =
      run("twinkern ptx diff fused.ptx free.ptx --sass | tr -s '\\n ' ' '");
  EXPECT_THAT(result.out, HasSubstr("The SASS is identical"));
  EXPECT_THAT(result.out, HasSubstr("The driver assembles with its own version, and may differ"));
  const json sass =
      json_of("diff fused.ptx rounded.ptx --sass")["diffs"][0]["functions"][0]["sass"];
  EXPECT_EQ(sass["verdict"], "different");
  EXPECT_EQ(sass["a"]["opcodes"]["FFMA"], 1);
  EXPECT_EQ(sass["b"]["classes"]["float32"], 2);
  EXPECT_THAT(run("twinkern ptx count fused.ptx --arch sm_77").err, HasSubstr("sm_80, sm_86"));
}

TEST_F(PtxToolkit, HostCodeFallsToNvccAndABinaryGivesTheSamePtx) {
  ASSERT_EQ(run(nvcc + "-c occupancy.cu -gencode arch=compute_80,code=compute_80 -gencode "
                       "arch=compute_90,code=compute_90")
                .status,
            0);
  EXPECT_EQ(json_of("count occupancy.o --no-ptxas")["files"].size(), 2U);
  const json diff = json_of("diff occupancy.cu occupancy.o --module sm_80 --arch compute_80");
  EXPECT_EQ(diff["differs"], false);
  EXPECT_THAT(diff["diffs"][0]["a"]["producer"].get<std::string>(), testing::StartsWith("nvcc"));
  const json function = json_of(
      "count occupancy.o --module sm_90 --kernel 'much*' --block 8x8")["files"][0]["functions"][0];
  EXPECT_EQ(function["resources"]["shared_bytes"], 20000);
  EXPECT_EQ(function["occupancy"]["blocks"], 11);  // Eleven blocks of 21,120 bytes fit in 228 KiB.
  EXPECT_THAT(run("twinkern ptx count /bin/sh").err, HasSubstr("finds no PTX"));
}

TEST_F(PtxToolkit, PtxasIsGivenAFileInAFormThatItTakes) {
  write_file(path("a.ptx"),
             "\xEF\xBB\xBF// 商\n" + replace_all(sample_ptx("opencl_nvidia"), "\n", "\r") + '\0');
  EXPECT_GT(json_of("count a.ptx --sass")["files"][0]["functions"][0]["sass"]["instructions"], 20);
}

TEST_F(PtxToolkit, ALimitOnRegistersReachesPtxasAndItsSpillsAreReported) {
  for (const std::string limit :
       {"--cuda-options=-maxrregcount=32", "--cuda-options '-Xptxas -v,-maxrregcount=32'",
        "--ptxas-options '-maxrregcount 32'"}) {
    const json used = json_of("count occupancy.cu --kernel many_registers " +
                              limit)["files"][0]["functions"][0]["resources"];
    EXPECT_EQ(used["registers"], 32) << limit;
    EXPECT_GT(used["spill_store_bytes"], 0) << limit;
  }
}

class GpuPtx : public PtxToolkit {
 protected:
  void SetUp() override {
    if (!find_device("cuda", true)) return skip_for_want_of_a_gpu();
    PtxToolkit::SetUp();
  }
};

TEST_F(GpuPtx, RegistersAndOccupancyAreTheDrivers) {
  const ProcessResult result = run(nvcc + "-arch=native occupancy.cu -o occupancy && ./occupancy");
  ASSERT_EQ(result.status, 0) << result.err;
  ASSERT_EQ(run(nvcc + "-arch=native -ptx occupancy.cu").status, 0);
  const Strings lines = split(trim(result.out), '\n');
  ASSERT_EQ(lines.size(), 48U);
  for (const std::string& line : lines) {
    const Strings words = split(line, ' ');
    const json function =
        json_of(fmt::format("count occupancy.ptx --kernel {} --block {} --shared-bytes {}",
                            words[0], words[1], words[2]))["files"][0]["functions"][0];
    EXPECT_EQ(function["resources"]["registers"].dump(), words[3]) << line;
    EXPECT_EQ(function["occupancy"]["blocks"].dump(), words[4]) << line;
  }
}

TEST_F(GpuPtx, TheDriversOpenclGivesSourceLinesDownToSass) {
  const json diff = json_of("diff fdtd --kernel fdtd_ez --line-info --sass")["diffs"][0];
  EXPECT_THAT(diff["b"]["producer"].get<std::string>(), testing::StartsWith("NVIDIA OpenCL"));
  EXPECT_THAT(diff["functions"][0]["changes"].dump(), HasSubstr("fdtd.cl:"));
  EXPECT_THAT(diff["functions"][0]["sass"]["changes"].dump(), HasSubstr("fdtd.cl:"));
}

TEST_F(GpuPtx, ADumpIsThePtxThatIsTimed) {
  const std::string axes = " fdtd --variant matched --size 18 ";
  ASSERT_EQ(
      run("twinkern run" + axes + "--budget 0.01 -o out && twinkern ptx dump" + axes + "-o dump")
          .status,
      0);
  for (const CaseResult& result : results().cases) {
    EXPECT_TRUE(result.kernels.at(0).executed);
    EXPECT_EQ(read_file(path("out") / present(result.kernels[0].ptx)),
              read_file(path("dump/fdtd-matched-" + result.api + "-size_18-precision_f64.ptx")));
  }
}

}  // namespace
}  // namespace twinkern::test
