#include <fmt/core.h>

#include <set>

#include "core/results/check_result.hpp"
#include "core/util/json.hpp"
#include "tests/support/pairs.hpp"

namespace twinkern::test {
namespace {

class CheckedKernels : public Pairs {
 protected:
  [[nodiscard]] std::vector<CheckResult> checks_of(const std::string& target, int status) const {
    const ProcessResult process = run("twinkern check " + target + " --format json" + devices());
    EXPECT_EQ(process.status, status) << process.out << process.err;
    return decode<std::vector<CheckResult>>(Json::parse(process.out).at("checks"));
  }

  /// Writes a pair file that launches each of the source's kernels with counters that are zero.
  void write_pair_for(const std::string& name, const std::string& source) const {
    const bool is_cuda = name.ends_with(".cu");
    write(name, source + (is_cuda ? "KERNEL(clear) { count[threadIdx.x % 64] = 0; }\n"
                                  : "KERNEL(clear) { count[get_local_id(0) % 64] = 0; }\n"));
    std::string text = fmt::format(R"({} = "{}"
args = [{{ name = "in", type = "f32", count = 512 }},
        {{ name = "out", type = "f32", count = 512, output = true }},
        {{ name = "count", type = "i32", count = 64, init = "zeros" }}]
)",
                                   is_cuda ? "cuda" : "opencl", name);
    for (const std::string& line : split(source, '\n')) {
      if (!line.starts_with("KERNEL(")) continue;
      text += "[[launch]]\nkernel = \"clear\"\ngrid = [1]\nblock = [64]\n";
      text += fmt::format("[[launch]]\nkernel = \"{}\"\ngrid = [4]\nblock = [128]\n",
                          line.substr(7, line.find(')') - 7));
    }
    write("kernels.toml", text);
  }

  /// Expects just the faults that the comments of a file in tests/data/check/ mark.
  void expect_marked_faults(const std::string& name, const std::string& options = "") const {
    const std::string source = read_file("tests/data/check/" + name);
    write_pair_for(name, source);
    std::set<std::string> marked;
    std::size_t number = 0;
    for (const std::string& line : split(source, '\n')) {
      ++number;
      if (const std::size_t mark = line.find("// fault: "); mark != std::string::npos)
        marked.insert(fmt::format("{}:{} {}", name, number, line.substr(mark + 10)));
    }
    const CheckResult result = checks_of("kernels.toml" + options, marked.empty() ? 0 : 1).at(0);
    std::set<std::string> found;
    for (const Fault& fault : result.faults) {
      for (const SourcePlace& place : fault.places)
        found.insert(fmt::format("{}:{} {}", place.file, place.line, name_of(fault.kind)));
    }
    EXPECT_EQ(found, marked) << result.reason.value_or("");
  }
};
INSTANTIATE_TEST_SUITE_P(Cpu, CheckedKernels, testing::Values(false));

TEST_P(CheckedKernels, RightCudaIsClean) { expect_marked_faults("right.cu"); }

TEST_P(CheckedKernels, EachFaultInCudaIsAtItsLines) {
  for (const char* name : {"wrong.cu", "optimised.cu", "deadlock.cu"}) expect_marked_faults(name);
}

TEST_P(CheckedKernels, LibrariesAreCleanAndTheirMisuseIsAtTheUsersLines) {
  expect_marked_faults("libraries.cu");
}

TEST_P(CheckedKernels, OclgrindReportsOnlyFaultsOfTheSource) {
  if (!find_program("oclgrind")) GTEST_SKIP() << "oclgrind is not installed";
  for (const char* name :
       {"right.cl", "wrong.cl", "unset_flag.cl", "exchange.cl", "unset_beside_exchange.cl"})
    expect_marked_faults(name);
}

TEST_P(CheckedKernels, ASearchThatOclgrindCannotMakeIsListedAsSkipped) {
  if (!find_program("oclgrind")) GTEST_SKIP() << "oclgrind is not installed";
  write_pair_for("shuffle.cl", replace_all(read_file("tests/data/check/unset_beside_exchange.cl"),
                                           "= in[t];", "= shuffle(vload2(t, in), (uint2)(1)).x;"));
  const std::vector<CheckResult> results = checks_of("kernels.toml", 0);
  ASSERT_EQ(results.size(), 2U);
  EXPECT_EQ(results[1].status, Status::skipped);
  EXPECT_THAT(results[1].reason.value_or(""), HasSubstr("loses track of values in shuffle"));
}

TEST_P(CheckedKernels, ClangsCodeIsCheckedAtTheSameLines) {
  if (run("compgen -c clang | grep -qE '^clang(-[0-9]+)?$'").status != 0)
    GTEST_SKIP() << "clang is not installed";
  expect_marked_faults("optimised.cu", " --compiler clang");
}

TEST_P(CheckedKernels, AFailedAssertIsAFaultAtItsLine) {
  change("saxpy/saxpy.cu", "  if (i < n)", "  assert(i != 7);\n  if (i < n)");
  write("saxpy/saxpy.cu", "#include <assert.h>\n" + read_file(path("saxpy/saxpy.cu")));
  const Fault fault = checks_of("saxpy/saxpy.toml --size 100 --api cuda", 1).at(0).faults.at(0);
  EXPECT_EQ(fault.places.at(0).text, "assert(i != 7);");
  EXPECT_EQ(fault.thread, "thread (7,0,0) in block (0,0,0)");
}

TEST_P(CheckedKernels, ADeadlockInARunPointsToTheSourceLines) {
  write_pair_for("deadlock.cu", read_file("tests/data/check/deadlock.cu"));
  EXPECT_THAT(reason_in(results_of("run kernels.toml", 1), "cuda"),
              testing::AllOf(HasSubstr("deadlock: "), HasSubstr("`twinkern check` gives")));
}

TEST_P(CheckedKernels, GivenPtxIsEmulatedWhicheverLanguageMadeIt) {
  write("ez.ptx", read_file("tests/data/ptx/opencl_nvidia.ptx"));
  write("ez.toml", R"(kernel = "ez"
threads = [16, 16]
contender = [{ source = "ez.ptx", api = "cuda" }]
args = [{ name = "e", type = "f64", count = 324, output = true },
        { name = "x", type = "f64", count = 324 }, { name = "y", type = "f64", count = 324 }]
)");
  EXPECT_EQ(checks_of("ez.toml", 0).at(0).tool, "emulator");
  change("ez.toml", "count = 324, output", "count = 200, output");
  EXPECT_EQ(checks_of("ez.toml", 1).at(0).faults.at(0).kind, FaultKind::access);
}

TEST_P(CheckedKernels, BuiltInKernelsAreCleanUnlessTheyRaceOnPurpose) {
  for (const std::string target :
       {"fdtd --size 9", "diffusion --size 5", "phasefield --size 5", "dot --size 1003",
        "spmv --matrix powerlaw:200 --set tile=64", "sgemm --size 19", "nbody --size 70",
        "fft --size 256 --set batch=1", "handshake"}) {
    for (const CheckResult& result : checks_of(target + " --api cuda", 0))
      EXPECT_EQ(result.status == Status::ok, result.tool == "emulator") << result.id;
  }
  for (const CheckResult& result : checks_of("atomics --size 100 --api cuda", 1)) {
    EXPECT_EQ(result.faults.size(),
              result.tool == "emulator" && result.id.starts_with("atomics/racy") ? 1U : 0U);
  }
}

TEST_P(CheckedKernels, TrafficIsWhatNsightComputeCounts) {
  Strings counted;
  for (const std::string target : {"banks --size 1000 --set stride=0,1,2,3,4,8,16,32,33",
                                   "coalescing --size 20000 --set stride=1,2,4,8,16,32"}) {
    for (const CheckResult& result : checks_of(target + " --precision f32,f64 --api cuda", 0)) {
      for (const Traffic& each : result.traffic) {
        counted.push_back(fmt::format("{}\t{}\t{}\t{}\t{}\t{}\t{}", result.id, each.place.line,
                                      each.memory, each.access, each.requests, each.transactions,
                                      each.excess));
      }
    }
  }
  for (const std::string& row : split(trim(read_file("tests/data/check/workloads.tsv")), '\n'))
    EXPECT_TRUE(row.starts_with('#') || contains(counted, row)) << row;
}

TEST_P(CheckedKernels, AdviceNamesTheLineAndKeepsTheExitStatus) {
  const ProcessResult process =
      run("twinkern check coalescing --size 64 --set stride=4 --set offset=0 --precision f32 "
          "--api cuda" +
          devices());
  EXPECT_EQ(process.status, 0);
  EXPECT_THAT(process.out, HasSubstr("Advice: uncoalesced accesses\ncoalescing.cu:8: reads take 16 "
                                     "sectors a request, where 4 would do (24 extra sectors in 2 "
                                     "requests)\n    if (i < n) out[i] = in["));
  EXPECT_THAT(process.out, Not(HasSubstr("writes take")));
}

}  // namespace
}  // namespace twinkern::test
