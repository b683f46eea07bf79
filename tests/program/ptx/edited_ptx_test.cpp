#include "runner/plan/cases.hpp"
#include "tests/support/program.hpp"
#include "tests/support/ptx.hpp"
#include "workloads/catalogue.hpp"

namespace twinkern::test {
namespace {

const std::string cuda_file = "d/fdtd-matched-cuda-size_34-precision_f64.ptx";
const std::string opencl_file = "d/fdtd-matched-opencl-size_34-precision_f64.ptx";
const std::string dump = "twinkern ptx dump fdtd --variant matched --size 34 -o d";

Strings ids_for(const std::string& workload, const twinkern::Settings& settings) {
  Strings ids;
  for (const CaseSpec& spec :
       expand_cases({{workload, "", settings}}, builtin_catalogue(), {.is_gpu = true}))
    ids.push_back(replace_all(spec.id, "/precision=f64", ""));
  return ids;
}

TEST(ReleasedFormats, DumpsOfFormatOneOpenWhole) {
  const Request request{"handshake", "", {{"ptx", {{"tests/data/format-1/dump"}, "--ptx"}}}};
  const std::vector<CaseSpec> cases =
      expand_cases({request}, builtin_catalogue(), {.is_gpu = true});
  ASSERT_EQ(cases.size(), 2U);
  EXPECT_EQ(cases[0].id,
            "handshake/matched/cuda/size=8/patience=4096/precision=f64/arch=compute_60/ptx=dumped");
  EXPECT_EQ(present(cases[1].compile_settings.ptx).producer, "NVRTC 12.9");
}

class EditedPtx : public InFolder {
 protected:
  void SetUp() override {
    ASSERT_EQ(run(dump + " --cuda-device emulator --opencl-device cpu").status, 0);
  }

  void edit(const std::string& file, const std::string& old, const std::string& fresh) const {
    write_file(path(file), replaced(read_file(path(file)), old, fresh));
  }
  [[nodiscard]] Strings ids(const std::string& file, twinkern::Settings settings = {}) const {
    settings["ptx"] = {{path(file)}, "--ptx"};
    return ids_for("fdtd", settings);
  }
};

TEST_F(EditedPtx, ProvenanceGivesTheCaseAndAnEditGetsItsOriginal) {
  const std::string cuda = "fdtd/matched/cuda/size=34";
  const std::string opencl = "fdtd/matched/opencl/size=34";
  // An editor on Windows may add a byte order mark and CRLF, which is no edit.
  write_file(path(cuda_file),
             "\xEF\xBB\xBF" + replace_all(read_file(path(cuda_file)), "\n", "\r\n"));
  EXPECT_EQ(ids("d"), (Strings{cuda + "/ptx=dumped", opencl + "/ptx=dumped"}));
  edit(cuda_file, "ret;", "exit;");
  EXPECT_EQ(ids("d"),
            (Strings{cuda + "/ptx=dumped", opencl + "/ptx=dumped", cuda + "/ptx=edited"}));
  EXPECT_EQ(ids(cuda_file, {{"api", {{"opencl"}, ""}}}),
            (Strings{opencl + "/code=cuda/ptx=dumped", opencl + "/code=cuda/ptx=edited"}));
  write_file(path("d/second.ptx"), replaced(read_file(path(cuda_file)), "ret;", "exit;"));
  EXPECT_EQ(ids("d").back(), cuda + "/ptx=second.ptx");
  // For a file outside its dump, the original is compiled again.
  write_file(path("far.ptx"), read_file(path(cuda_file)));
  EXPECT_EQ(ids("far.ptx"), (Strings{cuda, cuda + "/ptx=edited"}));
  edit("far.ptx", "// twinkern:", "//");
  EXPECT_EQ(ids("far.ptx", {{"size", {{"34"}, ""}}}), (Strings{cuda, cuda + "/ptx=far.ptx"}));
}

TEST_F(EditedPtx, WithoutAGpuItIsDiffedAndRunsOnTheEmulatorAlone) {
  edit(cuda_file, "sub.f64", "add.f64");
  const ProcessResult process = run("twinkern run fdtd --ptx d --api cuda,opencl -o out" + on_cpu);
  EXPECT_EQ(process.status, 1);
  EXPECT_THAT(process.out, testing::AllOf(testing::ContainsRegex("\n\\+[^\n]*add.f64"),
                                          HasSubstr("The PTX differs in 1 of 3")));
  const Results all = results();
  ASSERT_EQ(all.cases.size(), 6U);
  for (const CaseResult& result : all.cases) {
    if (result.api == "opencl") {
      EXPECT_EQ(result.status, Status::skipped);
      EXPECT_THAT(present(result.reason), HasSubstr("PTX runs only on an NVIDIA GPU"));
    } else {
      EXPECT_EQ(present(result.verification).passed(), result.id.ends_with("dumped")) << result.id;
    }
  }
}

TEST_F(EditedPtx, PtxasRefusesWhatACardWouldThoughTheEmulatorCouldRunIt) {
  if (run("twinkern ptx count " + cuda_file + " --sass").status != 0)
    GTEST_SKIP() << "there is no ptxas";
  edit(cuda_file, ".version ", ".version 99.0 //");
  EXPECT_EQ(run("twinkern run fdtd --no-ceilings -o out --ptx " + cuda_file + on_cpu).status, 1);
  EXPECT_THAT(present(case_with(results(), "ptx=edited").reason), HasSubstr("ptxas"));
}

TEST_F(EditedPtx, ADumpIsThePtxThatTheEmulatorRuns) {
  const std::string axes = " memspaces --api cuda --variant texture --size 100 --set rounds=2 ";
  ASSERT_EQ(run("twinkern run" + axes + "--no-ceilings -o out" + on_cpu + "&& twinkern ptx dump" +
                axes + "--cuda-device emulator -o one.ptx")
                .status,
            0);
  EXPECT_EQ(read_file(path("out") / present(results().cases.at(0).kernels.at(0).ptx)),
            read_file(path("one.ptx")));
}

TEST_F(EditedPtx, AWrongSignatureFailsItsCaseAndAChangedFileIsNotResumed) {
  edit(cuda_file, ".param .u64 fdtd_ez_param_1", ".param .u32 fdtd_ez_param_1");
  const std::string command = "twinkern run fdtd --ptx d -o out" + on_cpu;
  EXPECT_EQ(run(command).status, 1);
  EXPECT_THAT(
      present(case_with(results(), "ptx=edited").reason),
      testing::ContainsRegex("f64.ptx:[0-9]+: argument 2 of fdtd_ez is declared as .param .u32"));
  edit(cuda_file, "ret;", "exit;");
  EXPECT_THAT(run(command + "--resume").err, HasSubstr("has changed since it was timed"));
}

TEST_F(EditedPtx, BadFilesAreRefusedWithTheCause) {
  const std::string text = read_file(path(cuda_file));
  write_file(path("cut.ptx"), text.substr(0, text.rfind("st.global") + 12));
  write_file(path("other.ptx"), module_of("ret;"));
  write_file(path("later.ptx"), replaced(text, "\"format\":1", "\"format\":2"));
  write_file(path("size.ptx"), replaced(text, "\"size\":34", "\"size\":1"));
  write_file(path("api.ptx"), replaced(text, "\"api\":\"cuda\"", "\"api\":\"hip\""));
  for (const auto& [arguments, words] : std::map<std::string, std::string>{
           {"fdtd --ptx none.ptx", "none.ptx"},
           {"fdtd --ptx cut.ptx", "--ptx: cut.ptx:"},
           {"fdtd --ptx other.ptx", "has no kernel of fdtd"},
           {"fdtd --ptx later.ptx", "from a later twinkern"},
           {"fdtd --ptx size.ptx", "size.ptx: numbers: 1 is too small"},
           {"fdtd --ptx api.ptx", "unknown API 'hip'"},
           {"fdtd --ptx d --size 18", "--set size=34"},
           {"handshake --ptx d", "is for fdtd --variant matched"}}) {
    const ProcessResult process = run(join({"twinkern run", arguments, on_cpu}, " "));
    EXPECT_EQ(process.status, 2) << arguments;
    EXPECT_THAT(process.err, HasSubstr(words));
  }
}

class GpuEditedPtx : public OnGpu {
 protected:
  /// Writes a copy of the file in which the last occurrence of `old`, which is in fdtd_ez, is
  /// replaced.
  void copy(const std::string& file, const std::string& name, const std::string& old,
            const std::string& fresh) const {
    std::string text = read_file(path(file));
    write_file(path("d/" + name + ".ptx"), text.replace(text.rfind(old), old.size(), fresh));
  }
};

TEST_F(GpuEditedPtx, EditsAreVerifiedAndTimedInEitherRuntime) {
  ASSERT_EQ(run(dump).status, 0);
  copy(cuda_file, "a", "ret;", "membar.gl; ret; // \xC3\xA9");
  copy(opencl_file, "b", "ret;", "membar.gl; ret;");
  const ProcessResult process =
      run("twinkern run fdtd --ptx d --api cuda,opencl --budget 0.05 -o out");
  ASSERT_EQ(process.status, 0) << process.out;
  EXPECT_THAT(process.out, testing::ContainsRegex("\n\\+[^\n]*membar.gl"));
  const Results all = results();
  ASSERT_EQ(all.cases.size(), 8U);
  for (const CaseResult& result : all.cases) {
    EXPECT_TRUE(present(result.verification).passed() && result.time &&
                result.kernels.at(0).executed)
        << result.id;
    if (!result.id.ends_with("edited")) continue;
    const Comparison& comparison = against_first(all, result);
    EXPECT_EQ(comparison.b, replace_all(result.id, "edited", "dumped"));
    EXPECT_EQ(comparison.ptx, CodeSimilarity::different);
    EXPECT_NE(comparison.verdict, Verdict::not_comparable);
  }
}

TEST_F(GpuEditedPtx, WhatIsWrongOrFaultsOrHangsFailsAlone) {
  ASSERT_EQ(run(dump + " --api cuda").status, 0);
  copy(cuda_file, "wrong", "sub.f64", "add.f64");
  copy(cuda_file, "fault", "ret;", "st.global.u32 [%rd1+1], 0; ret;");
  copy(cuda_file, "refused", "ret;", "retire;");
  // The hanging kernel ends by itself. Each launch stops after 3 s, or after 3e9 turns.
  copy(cuda_file, "hang", "ret;",
       ".reg .b64 %since, %held, %turn; .reg .pred %more; mov.u64 %since, %globaltimer; mov.u64 "
       "%turn, 0;"
       "spin: add.s64 %turn, %turn, 1; mov.u64 %held, %globaltimer; sub.s64 %held, %held, %since;"
       "max.u64 %held, %held, %turn; setp.lt.u64 %more, %held, 3000000000; @%more bra spin; ret;");
  EXPECT_EQ(
      run("twinkern run fdtd --ptx d --api cuda,opencl --budget 0.05 --timeout 4 -o out").status,
      1);
  const Results all = results();
  ASSERT_EQ(all.cases.size(), 10U);
  const std::map<std::string, std::string> reasons{{"wrong.ptx", "wrong answer"},
                                                   {"fault.ptx", "_"},
                                                   {"refused.ptx", "retire"},
                                                   {"hang.ptx", "timed out"}};
  for (const CaseResult& result : all.cases) {
    const std::string label = format_value(result.params.at("ptx"));
    EXPECT_EQ(result.status, reasons.contains(label) ? Status::failed : Status::ok)
        << result.id << ": " << result.reason.value_or("");
    if (reasons.contains(label)) {
      EXPECT_THAT(present(result.reason), HasSubstr(reasons.at(label)));
    }
  }
}

}  // namespace
}  // namespace twinkern::test
