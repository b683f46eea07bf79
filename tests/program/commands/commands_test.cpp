#include <nlohmann/json.hpp>

#include "ptx_tools/analysis/count.hpp"
#include "ptx_tools/parse/parser.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/program.hpp"
#include "workloads/catalogue.hpp"

namespace twinkern::test {
namespace {

using nlohmann::json;
using Commands = InFolder;

TEST_F(Commands, RunWritesThePromisedFieldsAndFiles) {
  const ProcessResult process = run("twinkern run fdtd --size 18 -o out --format json" + on_cpu);
  ASSERT_EQ(process.status, 0) << process.err;
  EXPECT_EQ(process.out, read_file(path("out/results.json")));
  EXPECT_THAT(process.err, HasSubstr("4/4 cases"));
  const json file = json::parse(process.out);
  for (const std::string& field : split(
           "/schema /tool/version /tool/commit /command /machine /comparisons/0/a /comparisons/0/b "
           "/comparisons/0/ratio /comparisons/0/low /comparisons/0/high /comparisons/0/verdict",
           ' ')) {
    EXPECT_TRUE(file.contains(json::json_pointer(field))) << field;
  }
  for (const std::string& field :
       split("/id /workload /variant /api /device/name /device/kind /params/size /params/precision "
             "/status "
             "/reason /check/error /check/tolerance /time/median_s /time/low_s /time/high_s "
             "/time/wall_s "
             "/time/samples_s/9 /time/timer /metrics/gb_per_s /metrics/gflop_per_s "
             "/metrics/of_ceiling "
             "/kernels/0/name /kernels/0/producer /kernels/0/target /kernels/0/instructions",
             ' ')) {
    EXPECT_TRUE(file["cases"][0].contains(json::json_pointer(field))) << field;
  }
  EXPECT_EQ(file["comparisons"][0]["verdict"], "not-comparable");
  for (const CaseResult& result : results().cases) {
    const KernelRecord& kernel = result.kernels.at(0);
    EXPECT_EQ(kernel.executed, result.api == "cuda");
    EXPECT_THAT(read_file(path("out") / kernel.source), HasSubstr(kernel.name));
    const ptx::Module module = ptx::parse(read_file(path("out") / present(kernel.ptx)));
    EXPECT_EQ(ptx::count_functions(module, {{kernel.name}}).at(0).count.instructions,
              kernel.instructions);
  }
}

TEST_F(Commands, WithoutAToolkitClangMakesThePtxAndIsNamed) {
  ASSERT_EQ(
      run("TWINKERN_NVRTC=none TWINKERN_NVCC=none twinkern run fdtd --size 18 -o out" + on_cpu)
          .status,
      0);
  for (const CaseResult& result : results().cases) {
    EXPECT_THAT(present(result.kernels.at(0).producer), testing::StartsWith("clang"));
    EXPECT_GT(present(result.kernels[0].instructions), 10U);
  }
}

TEST_F(Commands, AStudyFileRunsAndOptionsReplaceItsOwn) {
  write_file(path("mine.toml"),
             "title = 'Mine'\n[[run]]\nworkload = 'fdtd'\nvariant = 'tuned'\nsize = '8:64:x2'\n"
             "cold = true\nset = { rows = [1, 3] }\nquick = { size = 18 }\n");
  const ProcessResult process =
      run("twinkern study mine.toml --quick --api opencl -o out" + on_cpu);
  ASSERT_EQ(process.status, 0) << process.err;
  EXPECT_THAT(process.out, testing::StartsWith("Mine\n"));
  const Results all = results();
  ASSERT_EQ(all.cases.size(), 2U);
  EXPECT_EQ(all.cases[1].id, "fdtd/tuned/opencl/size=18/precision=f64/rows=3/cold");
}

TEST_F(Commands, TheBuiltInStudyFitsAHundredColumnsAndLabelsWhatIsPublished) {
  const ProcessResult process = run("twinkern study fdtd-apis --quick --verbose" + on_cpu);
  ASSERT_EQ(process.status, 0) << process.err;
  for (const std::string& line : split(process.out, '\n')) EXPECT_LE(line.size(), 100U) << line;
  EXPECT_THAT(process.out, HasSubstr("GTX 1080"));
  EXPECT_THAT(process.out, HasSubstr("Not tested: CUDA is faster"));
  EXPECT_THAT(process.err, HasSubstr(" left"));
}

TEST_F(Commands, ANewcomersGuessesAreTakenOrPutRight) {
  EXPECT_THAT(run("twinkern help ptx diff").out, HasSubstr("--side-by-side"));
  EXPECT_EQ(run("twinkern help").out, run("twinkern --help").out);
  EXPECT_THAT(run("twinkern version").out, testing::StartsWith("twinkern 0."));
  EXPECT_THAT(run("twinkern run speed").err, HasSubstr("`twinkern study speed`"));
  EXPECT_THAT(run("twinkern check a.cu").err, HasSubstr("`twinkern init a.cu`"));
  EXPECT_EQ(run("twinkern run fdtd --size").err, "twinkern: --size: needs a value\n");
}

TEST_F(Commands, TheSpeedStudyHasEveryTunedWorkloadAndNothingOnTheHost) {
  ASSERT_EQ(run("twinkern study speed --quick --no-ceilings -o out" + on_cpu).status, 0);
  const Results all = results();
  for (const auto& workload : builtin_catalogue()) {
    const WorkloadInfo info = workload->info();
    const auto timed = std::ranges::count_if(
        all.cases, [&](const CaseResult& each) { return each.workload == info.name && each.time; });
    EXPECT_EQ(timed, 2 * std::ranges::count(info.variants, "tuned", &Variant::name)) << info.name;
  }
}

TEST_F(Commands, BenchTakesGoogleBenchmarksFlags) {
  const std::string cpu =
      " --cuda-device emulator --opencl-device cpu --size 18 --benchmark_min_time=0.01";
  const ProcessResult process =
      run("twinkern bench --benchmark_filter=fdtd/tuned/opencl --benchmark_format=json" + cpu);
  ASSERT_EQ(process.status, 0) << process.err;
  const json benchmarks = json::parse(process.out).at("benchmarks");
  ASSERT_EQ(benchmarks.size(), 1U);
  EXPECT_EQ(benchmarks[0]["name"], "fdtd/tuned/opencl/size=18/precision=f64/manual_time");
  const double bytes = benchmarks[0]["bytes_per_second"].get<double>() *
                       benchmarks[0]["real_time"].get<double>() * 1e-6;
  EXPECT_NEAR(bytes, 48 * 18 * 18, 1e-3);
  // The handshake workload has no tuned variant, so bench must leave it out.
  EXPECT_THAT(run("twinkern bench --variant tuned --benchmark_list_tests" + cpu).out,
              testing::StartsWith("fdtd/tuned/"));
  const ProcessResult wrong = run("twinkern_planted bench planted --variant sign" + cpu);
  EXPECT_EQ(wrong.status, 1);
  EXPECT_THAT(wrong.out, HasSubstr("wrong answer"));
}

TEST_F(Commands, ListAndHelpDescribeWhatThereIs) {
  EXPECT_EQ(json::parse(run("twinkern list --format json").out)["workloads"][0]["variants"].size(),
            4U);
  for (const std::string format : {"table", "csv", "markdown", "latex"}) {
    EXPECT_THAT(run("twinkern list --format " + format).out, HasSubstr("fdtd-apis"));
    EXPECT_THAT(run("twinkern devices --format " + format).out, HasSubstr("emulator"));
  }
  for (const std::string command :
       {"", "devices", "list", "run", "explain", "tune", "study", "bench"}) {
    EXPECT_THAT(run("twinkern " + command + " --help").out,
                HasSubstr("Examples:\n  twinkern " + command));
  }
}

TEST_F(Commands, ColourNeedsATerminalWithoutNoColor) {
  const std::string on_terminal = " TERM=xterm script -qec 'twinkern list' /dev/null < /dev/null";
  EXPECT_THAT(run("NO_COLOR=" + on_terminal).out, HasSubstr("\x1b[1m"));
  EXPECT_THAT(run("NO_COLOR=1" + on_terminal).out,
              testing::AllOf(HasSubstr("fdtd"), Not(HasSubstr("\x1b"))));
}

// PoCL stands in for NVIDIA's library, under its name, and no .icd file names it.
TEST_F(Commands, NvidiasOpenClIsFoundWithoutItsIcdFile) {
  if (find_device("cuda", true)) GTEST_SKIP() << "the real library is here; a GPU test covers it";
  const auto opencl_devices = [&] {
    const json all = json::parse(run("OPENCL_VENDOR_PATH=$PWD/vendors LD_LIBRARY_PATH=$PWD/lib "
                                     "twinkern devices --format json")
                                     .out);
    return std::ranges::count_if(all["devices"],
                                 [](const json& device) { return device["api"] == "opencl"; });
  };
  ASSERT_EQ(run("mkdir vendors lib").status, 0);
  EXPECT_EQ(opencl_devices(), 0);
  ASSERT_EQ(run("ln -s /usr/lib/*/libpocl.so.2 lib/libnvidia-opencl.so.1 && ln -s /usr/lib/*/pocl "
                "lib/pocl && ln -s /usr/share share")
                .status,
            0);
  EXPECT_EQ(opencl_devices(), 1);
  EXPECT_TRUE(std::filesystem::is_empty(path("vendors")));
}

using GpuCommands = OnGpu;

TEST_F(GpuCommands, BothApisRunOnOneCardAndGetVerdictsByEveryTimer) {
  const ProcessResult process =
      run("twinkern run fdtd --size 130 --timer auto,events,wall --budget 0.1 -o out && "
          "twinkern run fdtd --size 130 --cold --budget 0.1 -o out --resume");
  ASSERT_EQ(process.status, 0) << process.err;
  const Results all = results();
  ASSERT_EQ(all.cases.size(), 16U);
  EXPECT_EQ(present(all.cases[0].time).timer, Timer::stamps);
  for (const CaseResult& result : all.cases) {
    EXPECT_EQ(present(result.device).kind, DeviceKind::gpu);
    EXPECT_TRUE(result.kernels.at(0).executed);
    EXPECT_GE(present(result.time).placements_s.size(), 3U);
    EXPECT_EQ(present(result.time).shares_memory, present(result.time).timer == Timer::stamps)
        << present(result.time).own_memory_reason.value_or("");
    EXPECT_GT(present(present(result.time).clock_low_mhz), 0U);
  }
  EXPECT_EQ(all.comparisons.size(), 16U);
  for (const Comparison& comparison : all.comparisons)
    EXPECT_NE(comparison.verdict, Verdict::not_comparable);
}

}  // namespace
}  // namespace twinkern::test
