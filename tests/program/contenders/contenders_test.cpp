#include <fmt/core.h>

#include "core/util/json.hpp"
#include "tests/support/pairs.hpp"

namespace twinkern::test {
namespace {

using testing::ElementsAre;

class Contenders : public Pairs {
 protected:
  static constexpr const char* right = "y[i] = 2 * x[i];";
  static constexpr const char* wrong = "y[i] = 3 * x[i];";

  /// Writes k.toml with the contenders v1, v2 and so on. Every second one is in OpenCL.
  void versions(const Strings& bodies, const std::string& output = R"(type = "f32")") const {
    std::string file = fmt::format(R"(kernel = "k"
threads = ["n"]
params = {{ n = 1000 }}
args = [{{ name = "x", type = "f32", count = "n" }},
        {{ name = "y", count = "n", output = true, {} }},
        {{ name = "n", type = "i32", value = "n" }}]
)",
                                   output);
    for (std::size_t i = 0; i < bodies.size(); ++i) {
      const std::string name = fmt::format("v{}.{}", i + 1, i % 2 == 0 ? "cu" : "cl");
      const char* type = output.find("i32") == std::string::npos ? "float" : "int";
      write(name,
            i % 2 == 0
                ? fmt::format("__global__ void k(float* x, {}* y, int n) {{\n  const int i = "
                              "blockIdx.x * blockDim.x + threadIdx.x;\n  if (i < n) {{ {} }}\n}}\n",
                              type, bodies[i])
                : fmt::format("__kernel void k(__global float* x, __global {}* y, int n) {{\n  "
                              "const int i = get_global_id(0);\n  if (i < n) {{ {} }}\n}}\n",
                              type, bodies[i]));
      file += fmt::format("[[contender]]\nlabel = \"v{}\"\nsource = \"{}\"\n", i + 1, name);
    }
    write("k.toml", file);
  }

  void append(const std::string& text) const { write("k.toml", read_file(path("k.toml")) + text); }

  [[nodiscard]] Strings failed(const std::string& options = "") const {
    Strings labels;
    for (const CaseResult& result : results_of("run k.toml" + options, 1).cases) {
      if (result.status == Status::failed) add_unique(labels, result.contender);
    }
    return labels;
  }

  [[nodiscard]] std::string reason_of(const std::string& label) const {
    return case_with(results(), '/' + label + '/').reason.value_or("");
  }
};
ON_CPU_AND_GPU(Contenders);

TEST_P(Contenders, VersionsAreVerifiedAgainstEachOtherAndTimedInTheSameRounds) {
  expect_verified("run versions/blur.toml --size 1000", 3);
  const Results all = results();
  EXPECT_EQ(all.cases[1].id, "blur/matched/tiled/n=1000/radius=8/precision=f32");
  EXPECT_EQ(std::pair(all.cases[1].contender, all.cases[1].api),
            std::pair(std::string("tiled"), std::string("cuda")));
  EXPECT_THAT(present(all.cases[0].verification).scope, HasSubstr("out against tiled's"));
  Strings compared;
  for (const Comparison& each : all.comparisons) {
    compared.push_back(find_case(all, each.a).contender + ' ' + find_case(all, each.b).contender);
    EXPECT_EQ(present(find_case(all, each.a).time).timing_group,
              present(find_case(all, each.b).time).timing_group);
  }
  EXPECT_THAT(compared, ElementsAre("plain tiled", "plain port", "tiled port"));
}

TEST_P(Contenders, WhereMostAgreeOnlyTheOthersFail) {
  versions({right, right, wrong, right, "y[i] = x[i];"});
  EXPECT_THAT(failed(), ElementsAre("v3", "v5"));
  EXPECT_THAT(reason_of("v3"), HasSubstr("y differs between v1 and v3 in 1000 of 1000 values. "
                                         "v2 and v4 agree with v1."));
  EXPECT_THAT(reason_of("v3"),
              HasSubstr("twinkern ptx diff k.toml --precision f32 --contender v1,v3"));
  EXPECT_TRUE(case_with(results(), "/v4/").verification);

  versions({wrong, right, right});
  EXPECT_THAT(failed(), ElementsAre("v1"));
}

TEST_P(Contenders, WithoutAMajorityAllFail) {
  versions({right, wrong, wrong, right});
  EXPECT_THAT(failed(), ElementsAre("v1", "v2", "v3", "v4"));
  EXPECT_THAT(reason_of("v2"), HasSubstr("v3 agrees with v2, which does not settle"));
  EXPECT_THAT(failed(" --contender v3,v1"), ElementsAre("v1", "v3"));
  EXPECT_THAT(reason_of("v1"), HasSubstr("Either may be the wrong one"));
}

TEST_P(Contenders, KernelsThatDoNothingNeitherAgreeNorOutvote) {
  versions({"", "y[i] = 1;", ""}, R"(type = "i32")");
  EXPECT_THAT(failed(" --contender v1,v3"), ElementsAre("v1", "v3"));
  versions({right, "", ""}, R"(type = "f32", init = "zeros")");
  EXPECT_THAT(failed(), ElementsAre("v1", "v2", "v3"));
}

TEST_P(Contenders, AWrongSettingFailsAloneAndAResumedContenderIsVerified) {
  versions({right, right, "y[i] = (blockDim.x == 64 ? 3 : 2) * x[i];"});
  const Results all = results_of("run k.toml --block 64,128", 1);
  EXPECT_EQ(std::ranges::count(all.cases, Status::failed, &CaseResult::status), 1);
  EXPECT_EQ(case_with(all, "/v3/n=1000/precision=f32/block=64").status, Status::failed);

  versions({right, right, wrong});
  expect_verified("run k.toml --contender v1,v2");
  EXPECT_THAT(failed(" --contender v3 --resume"), ElementsAre("v3"));
}

TEST_P(Contenders, AResumedRunVotesAnewWithThoseThatFailed) {
  versions({right, wrong, right});
  EXPECT_THAT(failed(" --contender v1,v2"), ElementsAre("v1", "v2"));
  EXPECT_THAT(failed(" --contender v3 --resume"), ElementsAre("v2"));
  EXPECT_THAT(reason_of("v1"), HasSubstr("now agrees with the others"));
  EXPECT_TRUE(case_with(results(), "/v3/").verification);
  EXPECT_THAT(failed(" --resume"), ElementsAre("v2"));
  EXPECT_TRUE(case_with(results(), "/v1/").time);
}

TEST_P(Contenders, AFusedSequenceIsNotComparedHalfway) {
  versions({"y[i] += x[i];", "y[i] += 3 * x[i];"}, R"(type = "f32", init = "zeros")");
  change("k.toml", "kernel = \"k\"\n", "");
  append("[[launch]]\nkernel = \"k\"\n[[launch]]\nv1 = { kernel = \"k\" }\n");
  EXPECT_THAT(failed(), ElementsAre("v1", "v2"));
  EXPECT_THAT(reason_of("v2"), Not(HasSubstr("first differ after launch 1 of 2")));
}

TEST_P(Contenders, EachHasItsOwnLaunchesArgumentsAndCompileSettings) {
  versions({"y[i] += x[i];", "y[i] += FACTOR * x[i];", "y[i] += FACTOR * x[i];"},
           R"(type = "f32", init = "zeros")");
  change("k.toml", "\"v2.cl\"", "\"v2.cl\"\noptions = \"-DFACTOR=2\"\nblock = 50");
  append(
      "defines = { FACTOR = 2 }\narch = \"compute_75\"\n[[launch]]\n[[launch]]\nv1 = { repeat = 3 "
      "}\n");
  change("k.toml", "value = \"n\"", "value = { cuda = \"n\", v2 = \"1000\" }");
  expect_verified("run k.toml", 3);
  EXPECT_EQ(results().cases[2].id, "k/matched/v3/n=1000/precision=f32/arch=compute_75");
}

TEST_P(Contenders, LabelsThatDifferOnlyInPunctuationKeepTheirOwnOutputs) {
  versions({right, right});
  change("k.toml", "\"v1\"", "\"a+b\"");
  change("k.toml", "\"v2\"", "\"a*b\"");
  const Results all = results_of("run k.toml --save-outputs saved");
  EXPECT_NE(present(all.cases.at(0).pair).outputs.at("y"),
            present(all.cases.at(1).pair).outputs.at("y"));
}

TEST_P(Contenders, PtxDiffAndExplainTakeAnyTwo) {
  const auto diffs = [&](const std::string& options) {
    return run("twinkern ptx diff versions/blur.toml --summary" + options).out;
  };
  EXPECT_THAT(diffs(" --contender tiled,port"),
              testing::AllOf(HasSubstr("tiled"), HasSubstr("port"), Not(HasSubstr("plain"))));
  EXPECT_THAT(diffs(""), testing::ContainsRegex("/plain/.*/tiled/.*/plain/.*/port/"));

  const ProcessResult process = job("explain versions/blur.toml --size 1000");
  ASSERT_EQ(process.status, 0) << process.err;
  const Results all = results();
  ASSERT_EQ(all.explanations.size(), 2U);
  EXPECT_TRUE(all.explanations[0].shares_runtime());
  EXPECT_THAT(join(all.explanations[0].sentences, " "),
              testing::AllOf(HasSubstr("plain"), Not(HasSubstr("CUDA"))));
  EXPECT_THAT(all.explanations[1].a_under_b,
              HasSubstr("/port/n=1000/radius=8/precision=f32/code=plain"));
  EXPECT_EQ(all.explanations[1].wall.value_or(GapDecomposition()).runtime.has_value(), GetParam());
  const Json stored = Json::parse(read_file(path("out/results.json")))["explanations"][0];
  EXPECT_TRUE(stored.contains("a") && !stored.contains("cuda"));
  EXPECT_THAT(job("explain versions/blur.toml --contender port").err, HasSubstr("two contenders"));
}

TEST_P(Contenders, DumpedPtxGoesBackToItsContender) {
  ASSERT_EQ(run("twinkern ptx dump versions/blur.toml --contender tiled -o dump").status, 0);
  std::ignore = job("run versions/blur.toml --ptx dump");
  EXPECT_EQ(results().cases.at(0).id,
            "blur/matched/tiled/n=10000/radius=8/precision=f32/ptx=dumped");
  write("bare.ptx", run("twinkern ptx dump versions/plain.cu -D TK_RADIUS=8").out);
  expect_refusals({{"versions/blur.toml --ptx bare.ptx", "2 contenders are in that language"}});
}

TEST_P(Contenders, PtxOfAnotherProducerRunsAndIsHeldToItsSignature) {
  const std::string command = "run producers/producers.toml --size 4096";
  const Results all = results_of(command);
  const CaseResult& triton = case_with(all, "/Triton/");
  EXPECT_EQ(triton.status, Status::ok) << triton.reason.value_or("");
  EXPECT_TRUE(triton.verification);
  EXPECT_GT(triton.kernels.at(0).instructions, 10U);

  change("producers/producers.toml", "\"f32\", value",
         "{ cuda = \"f32\", opencl = \"f32\", ptx = \"f64\" }, value");
  EXPECT_THAT(case_with(results_of(command, 1), "/Triton/").reason.value_or(""),
              testing::ContainsRegex("triton.ptx:[0-9]+: argument . of saxpy is declared as"));
  change("producers/producers.toml", "ptx = \"f64\" }, value = 2.5", "ptx = \"i32\" }, value = 2");
  EXPECT_THAT(
      case_with(results_of(command + " --contender Triton", 1), "/Triton/").reason.value_or(""),
      HasSubstr("'a' is i32, and argument 1 of saxpy is declared as .f32"));
}

TEST_P(Contenders, PtxOfAnotherProducerCrossesToOpencl) {
  if (!GetParam()) GTEST_SKIP() << "only NVIDIA's OpenCL takes PTX";
  change("producers/producers.toml", "block = 128", "block = 128\napi = \"opencl\"");
  const std::string command = "run producers/producers.toml --size 5003";
  const Results all = results_of(command, 0);
  const CaseResult& triton = case_with(all, "/Triton/");
  EXPECT_EQ(triton.api, "opencl");
  EXPECT_TRUE(triton.verification);

  change("producers/triton.ptx", "fma.rn.f32", "fma.rn.sat.f32");
  EXPECT_EQ(case_with(results_of(command, 1), "/Triton/").status, Status::failed);
}

TEST_P(Contenders, OneKernelRunsOnTwoDevices) {
  if (!GetParam()) {
    change("devices/devices.toml", "\"gpu\"", "0");
    change("devices/devices.toml", "\"cpu\"", "1");
  } else if (run("twinkern devices").out.find("(cpu)") == std::string::npos) {
    GTEST_SKIP() << "OpenCL has no CPU here";
  }
  // PoCL offers the CPU twice where it is given two drivers.
  const ProcessResult process =
      run(std::string(GetParam() ? "" : "POCL_DEVICES='basic pthread' ") +
          "twinkern run devices/devices.toml --size 1000 --budget 0.01 --no-ceilings -o out");
  ASSERT_EQ(process.status, 0) << process.err;
  const Results all = results();
  ASSERT_EQ(all.machine.devices.size(), 2U);
  EXPECT_NE(present(all.cases.at(0).device).name, present(all.cases.at(1).device).name);
  for (const CaseResult& result : all.cases) {
    EXPECT_TRUE(result.verification);
    EXPECT_THAT(process.out, HasSubstr(format_seconds(present(result.time).median_s)));
  }
  EXPECT_EQ(all.comparisons.at(0).reason, "they ran on different devices");
}

TEST_P(Contenders, FaultsInTheListAreRefusedWithTheirLine) {
  const std::vector<std::pair<std::string, std::string>> faults{
      {"label = \"V1\"\nsource = \"v1.cu\"", "k.toml:10: there is another contender called 'V1'"},
      {"label = \"a/b\"\nsource = \"v1.cu\"", "k.toml:11: label: a label is one line"},
      {"label = \"opencl\"\nsource = \"v1.cu\"", "'opencl' names another language"},
      {"label = \"block\"\nsource = \"v1.cu\"", "'block' is a key of a launch"},
      {"label = \"cuda\"\nsource = \"v1.cu\"", "'cuda' stands for several contenders"},
      {"label = \"b\"", "k.toml:10: the key 'source' is missing"},
      {"source = \"k.toml\"", "k.toml ends in none of .cu, .cl, .ptx and .cubin"},
      {"source = \"v1.cu\"\nlanguage = \"hip\"", "k.toml:12: language: unknown language 'hip'"},
      {"source = \"v1.cu\"\nlanguage = \"ptx\"", "k.toml:11: source: v1.cu:1:1:"},
      {"source = \"v1.cu\"\napi = \"opencl\"", "OpenCL does not take CUDA source"},
      {"source = \"v1.cu\"\ndevice = \"quantum\"", "k.toml:12: device: no device is 'quantum'"},
      {"source = \"v1.cu\"\narch = \"90\"", "k.toml:12: arch: '90' is not"},
      {"source = \"saxpy/saxpy.cl\"\narch = \"sm_90\"", "arch: is for CUDA source"},
      {"source = \"producers/triton.ptx\"\noptions = \"-O3\"", "options: is for source"},
      {"source = \"v1.cu\"\nlable = \"b\"", "did you mean 'label'"}};
  for (const auto& [table, message] : faults) {
    versions({right});
    append("[[contender]]\n" + table + '\n');
    expect_refusals({{"k.toml", message}});
  }
  versions({right});
  expect_refusals({{"k.toml --contender v11", "--contender: unknown contender 'v11'"},
                   {"k.toml --api opencl", "--api: leaves out every contender"},
                   {"k.toml --opencl-options=-w", "bears on none of these contenders"}});
  change("k.toml", "kernel =", "cuda = \"v1.cu\"\nkernel =");
  expect_refusals({{"k.toml", "k.toml:1: cuda: is the short form of a [[contender]]"}});
}

}  // namespace
}  // namespace twinkern::test
