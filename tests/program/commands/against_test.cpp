#include "core/results/stored_run.hpp"
#include "core/util/json.hpp"
#include "tests/support/small_pairs.hpp"

namespace twinkern::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::IsEmpty;

/// The loop leaves the answer as it is, and takes hundreds of times as long as the rest.
const std::string slowed_body =
    "float s = x[i]; for (int t = 0; t < 20000; ++t) s = s * 0.5f + x[i];"
    "y[i] = s < 0 ? s : 2 * x[i];";

class AgainstEarlier : public SmallPairs {
 protected:
  void SetUp() override {
    SmallPairs::SetUp();
    body("y[i] = 2 * x[i];");
  }

  void body(const std::string& text) const { bodies(text, text); }

  void prepend_to_sources(const std::string& text) const {
    for (const std::string name : {"k.cu", "k.cl"}) write(name, text + read_file(path(name)));
  }

  void store(const std::string& target = "k.toml") const {
    const ProcessResult process = job("run " + target);
    ASSERT_EQ(process.status, 0) << process.out << process.err;
    remove_all(path("before"));
    rename(path("out"), path("before"));
  }

  /// No time can fail this run, whatever else the machine does.
  [[nodiscard]] Against lenient(const std::string& target = "k.toml", int status = 0) const {
    return present(
        results_of("run " + target + " --against before --fail-above 100000%", status).against);
  }

  void expect_changed_answers(const std::string& target = "k.toml") const {
    const Against against = lenient(target, 1);
    EXPECT_THAT(against.changes, Not(IsEmpty()));
    for (const KernelChange& change : against.changes)
      EXPECT_EQ(change.regression, Regression::answer_changed) << change.reason.value_or("");
    for (const CaseResult& now : results().cases) EXPECT_EQ(now.status, Status::ok);
  }

  void edit_stored(const std::function<void(CaseResult&)>& edit) const {
    Results stored = load_run(path("before")).results;
    std::ranges::for_each(stored.cases, edit);
    write("before/results.json", results_to_json(stored));
  }

  /// The release recorded neither a case's inputs nor the paths of its headers.
  void make_stored_like_the_release() const {
    edit_stored([](CaseResult& result) {
      result.inputs.reset();
      if (result.pair) result.pair->headers.clear();
    });
  }
};

TEST_P(AgainstEarlier, ASlowerKernelFailsAndEveryFormatSaysWhich) {
  store();
  bodies("y[i] = 2 * x[i];", slowed_body);
  const ProcessResult process = job("run k.toml --against before --fail-above 200%");
  EXPECT_EQ(process.status, 1) << process.out << process.err;
  EXPECT_THAT(process.out, AllOf(ContainsRegex("earlier +now +change"),
                                 ContainsRegex("OpenCL .* \\+[0-9.]+% .* REGRESSION")));
  EXPECT_THAT(process.out, testing::StartsWith("REGRESSION against before/results.json"));
  const Json against = Json::parse(read_file(path("out/results.json"))).at("against");
  EXPECT_EQ(against.at("outcome"), "regressed");
  EXPECT_TRUE(against.at("changes").at(0).at("regression").is_null());
  EXPECT_EQ(against.at("changes").at(1).at("regression"), "slower");
  EXPECT_THAT(run("twinkern report out --format markdown").out, HasSubstr("| REGRESSION"));
  EXPECT_THAT(run("twinkern report out --format csv").out,
              AllOf(HasSubstr("change_ratio"), HasSubstr(",slower,")));
  EXPECT_EQ(run("twinkern report out").status, 0);
  EXPECT_THAT(read_file(path("out/report.html")),
              AllOf(HasSubstr("Earlier and now"), HasSubstr("REGRESSION against")));
}

TEST_P(AgainstEarlier, EarlierKernelsShareTodaysRoundsAndStayOutOfTodaysCases) {
  store();
  const Against against = lenient();
  const Results all = results();
  EXPECT_EQ(against.outcome, AgainstOutcome::passed);
  ASSERT_EQ(all.cases.size(), 2U);
  ASSERT_EQ(against.cases.size(), 2U);
  for (const CaseResult& earlier : against.cases) {
    const CaseResult& now = find_case(all, earlier.earlier_of);
    EXPECT_EQ(present(earlier.time).timing_group, present(now.time).timing_group);
    EXPECT_EQ(present(earlier.time).batch, present(now.time).batch);
    EXPECT_EQ(present(earlier.device).key(), present(now.device).key());
    EXPECT_TRUE(present(earlier.verification).passed());
  }
  EXPECT_EQ(run("twinkern compare before out --fail-above 100000%").status, 0);
  remove_all(path("before"));
  rename(path("out"), path("before"));
  EXPECT_EQ(lenient().cases.size(), 2U);
}

TEST_P(AgainstEarlier, AChangedAnswerFailsThoughTodaysKernelsAgree) {
  store();
  body("y[i] = 3 * x[i];");
  expect_changed_answers();
  EXPECT_THAT(
      run("twinkern report out --format table").out,
      AllOf(HasSubstr("ANSWER CHANGED"), HasSubstr("between the earlier kernel and today's")));
}

TEST_P(AgainstEarlier, WhereTodaysSidesDisagreeTheOneThatMovedIsNamed) {
  store();
  bodies("y[i] = 2 * x[i];", "y[i] = 3 * x[i];");
  const Against against = lenient("k.toml", 1);
  EXPECT_EQ(against.changes.at(0).regression, Regression::fails);
  EXPECT_EQ(against.changes.at(0).reason, "its answer has not changed, but differs from OpenCL's");
  EXPECT_EQ(against.changes.at(1).regression, Regression::answer_changed);
  EXPECT_THAT(run("twinkern report out --format table").out,
              ContainsRegex("OpenCL +not timed +failed +ANSWER CHANGED"));

  bodies("y[i] = 2 * x[i];", "y[i] = 2 * x[i]; y[n] = 1;");
  EXPECT_THAT(present(lenient("k.toml", 1).changes.at(1).reason),
              AllOf(HasSubstr("today's kernels fail"), HasSubstr("past the end")));
}

TEST_P(AgainstEarlier, EarlierKernelsGetTheirOwnHeadersWhereverTodaysLie) {
  body("y[i] = FACTOR * x[i];");
  prepend_to_sources("#include \"outer.h\"\n");
  write("outer.h", "#pragma once\n#include \"deep/inner.h\"\n");
  write("deep/inner.h", "#include \"../factor.h\"\n");
  for (const bool is_of_release : {false, true}) {
    write("factor.h", "#define FACTOR 2\n");
    store();
    if (is_of_release) make_stored_like_the_release();
    write("factor.h", "#define FACTOR (1 + 1)\n");
    EXPECT_EQ(lenient().outcome, AgainstOutcome::passed);
    write("factor.h", "#define FACTOR 3\n");
    expect_changed_answers();
  }
}

TEST_P(AgainstEarlier, AHeaderThatAnOptionLeadsToIsStoredToo) {
  body("y[i] = FACTOR * x[i];");
  prepend_to_sources("#include <factor.h>\n");
  write("far/factor.h", "#define FACTOR 2\n");
  const std::string target = "k.toml --api opencl --opencl-options=-Ifar";
  store(target);
  write("far/factor.h", "#define FACTOR 3\n");
  expect_changed_answers(target);
}

TEST_P(AgainstEarlier, AChangedHeaderThatCannotBeReplacedIsRefused) {
  body("y[i] = FACTOR * x[i];");
  prepend_to_sources("#define NAME \"factor.h\"\n#include NAME\n");
  write("factor.h", "#define FACTOR 2\n");
  store();
  EXPECT_EQ(lenient().outcome, AgainstOutcome::passed);
  write("factor.h", "#define FACTOR 3\n");
  expect_refusals({{"k.toml --against before", "would be compiled with today's factor.h"}});
}

TEST_P(AgainstEarlier, EarlierKernelsKeepTheirLaunchesDefinesAndOptions) {
  body("y[i] = (A + B) * x[i];");
  append("block = [64]\ndefines = { A = 1 }\n");
  store("k.toml --cuda-options=-DB=1 --opencl-options=-DB=1");
  for (const std::string name : {"k.cu", "k.cl"}) {
    change(name, "void k(", "void renamed(");
    change(name, "int n)", "int n, float gain)");
    change(name, "(A + B)", "A * gain");
    rename(path(name), path("new-" + name));
  }
  write("k.toml", R"(cuda = "new-k.cu"
opencl = "new-k.cl"
kernel = "renamed"
threads = ["n"]
block = [32]
defines = { A = 4 }
params = { n = 1000, extra = 7 }
args = [{ name = "x", type = "f32", count = "n", init = "iota" },
        { name = "y", type = "f32", count = "n", output = true },
        { name = "n", type = "i32", value = "n" },
        { name = "gain", type = "f32", value = 0.5 }]
)");
  const Against against = lenient();
  ASSERT_EQ(against.cases.size(), 2U);
  for (const CaseResult& earlier : against.cases) {
    EXPECT_EQ(format_value(earlier.params.at("block")), "64");
    EXPECT_EQ(present(earlier.verification).error, 0);
  }
  EXPECT_THAT(run("twinkern report out --format table").out, HasSubstr("block 64 to 32"));
}

TEST_P(AgainstEarlier, ListedContendersAndPtxMeetTheirOwnEarlierCode) {
  change("k.toml", "cuda = \"k.cu\"\nopencl = \"k.cl\"\n", "");
  const std::string start = read_file(path("k.toml"));
  append("[[contender]]\nlabel = 'plain'\nsource = 'k.cu'\n");
  const auto dump_ptx = [&] {
    store("k.toml --contender plain");
    const CaseResult plain = load_run(path("before")).results.cases.at(0);
    return read_file(path("before") / present(plain.kernels.at(0).ptx));
  };
  change("k.cu", "__global__", "extern \"C\" __global__");
  const std::string doubling = dump_ptx();
  change("k.cu", "2 * x", "3 * x");
  const std::string tripling = dump_ptx();
  write("k.toml", start +
                      "[[contender]]\nlabel = 'given'\nsource = 'k.ptx'\n"
                      "[[contender]]\nlabel = 'port'\nsource = 'k.cl'\n");
  write("k.ptx", doubling);
  store();
  EXPECT_EQ(lenient().cases.size(), 2U);
  write("k.ptx", tripling);
  change("k.cl", "2 * x", "3 * x");
  expect_changed_answers();
}

TEST_P(AgainstEarlier, ABuiltInWorkloadRunsTheStoredSource) {
  const std::string target = "fdtd --variant matched --size 34";
  store(target);
  EXPECT_EQ(lenient(target + " --block 8x8").cases.size(), 2U);
  edit_stored([&](CaseResult& result) {
    for (KernelRecord& kernel : result.kernels) {
      const std::string text = "#error stored source\n";
      kernel.source = "source/fdtd-" + content_hash(text).substr(0, 8) +
                      Path(kernel.source).extension().string();
      write("before/" + kernel.source, text);
    }
  });
  const Against against = lenient(target, 3);
  EXPECT_EQ(against.not_compared.size(), 2U);
  for (const CaseResult& earlier : against.cases)
    EXPECT_THAT(present(earlier.reason), HasSubstr("stored source"));
}

TEST_P(AgainstEarlier, OtherInstructionsFromTheSameCompilerAreNotTakenForTheStoredKernel) {
  store();
  edit_stored([](CaseResult& result) { result.kernels.at(0).opcodes["trap"] = 1; });
  EXPECT_THAT(lenient("k.toml", 3).not_compared.at(0), HasSubstr("makes other instructions"));
}

TEST_P(AgainstEarlier, ARunThatJudgedNoTimeDoesNotPass) {
  store();
  EXPECT_THAT(lenient("k.toml --size 999", 3).not_compared.at(0),
              HasSubstr("none of today's cases has earlier kernels"));
  const Against partly = lenient("k.toml --size 999,1000");
  EXPECT_EQ(partly.only_now.size(), 2U);
  if (GetParam()) return;
  EXPECT_THAT(lenient("k.toml --api cuda", 3).not_compared.at(0), HasSubstr("an emulator's times"));
}

TEST_P(AgainstEarlier, ResumingTimesEachCaseBesideItsEarlierKernels) {
  store("k.toml --size 500,1000");
  EXPECT_EQ(job("run k.toml --size 500").status, 0);
  const Against first = lenient("k.toml --size 500 --resume");
  const Against both = lenient("k.toml --size 500,1000 --resume");
  ASSERT_EQ(both.cases.size(), 4U);
  EXPECT_EQ(present(both.cases[0].time).samples_s, present(first.cases.at(0).time).samples_s);
  EXPECT_THAT(both.only_earlier, IsEmpty());
  EXPECT_EQ(present(results_of("run k.toml --size 500 --resume").against).cases.size(), 4U);
  EXPECT_THAT(present(results_of("run k.toml --size 7 --resume", 3).against).not_compared.at(0),
              HasSubstr("its earlier kernels were not run"));
  write("before/results.json", read_file(path("before/results.json")) + '\n');
  expect_refusals({{"k.toml --against before --resume", "is not that file as it was"}});
}

TEST_P(AgainstEarlier, BadResultsAreRefusedBeforeAnythingIsReplaced) {
  store();
  copy(path("before"), path("out"), std::filesystem::copy_options::recursive);
  const std::string kept = read_file(path("out/results.json"));
  const std::string source = "before/" + results().cases.at(0).kernels.at(0).source;
  write("broken/results.json", "{");
  write("bare/results.json", kept);
  write(source, read_file(path(source)) + "// edited\n");
  expect_refusals({{"k.toml --against absent", "--against: cannot read absent"},
                   {"k.toml --against broken", "is damaged"},
                   {"k.toml --against bare", "is missing from the result folder"},
                   {"k.toml --against before", "has been changed since it was stored"},
                   {"k.toml --against ./out/results.json", "is also the folder of -o"},
                   {"fdtd --against before", "holds the pair file k, and no case of the workload"},
                   {"k.toml --against before --fail-above 3", "like 3%"},
                   {"k.toml --fail-above 3%", "needs --against"}});
  EXPECT_EQ(read_file(path("out/results.json")), kept);
  EXPECT_FALSE(exists(path("out/results.1.json")));
}

TEST_P(AgainstEarlier, AFolderOfTheReleaseServesWhereItHoldsItsSources) {
  const Path released = "tests/data/format-1";
  copy(released / "pair", path("pair"), std::filesystem::copy_options::recursive);
  write("before/results.json", read_file(released / "results-pair.json"));
  expect_refusals({{"pair/pair.toml --against before", "is missing from the result folder"}});
  const auto store_copy = [&](const std::string& stem, const std::string& ending,
                              const std::string& text) {
    write("before/source/" + stem + '-' + content_hash(text).substr(0, 8) + ending, text);
  };
  store_copy("steps", ".toml", read_file(path("pair/pair.toml")));
  store_copy("shift", ".h", read_file(path("pair/include/shift.h")));
  for (const std::string ending : {".cu", ".cl"}) {
    const std::string name = "pair/steps" + ending;
    store_copy(
        "steps", ending,
        read_file(path("pair/common.h")) + '\n' + line_directive(name) + read_file(path(name)));
  }
  write("pair/include/shift.h", "// edited\n" + read_file(path("pair/include/shift.h")));
  const Against against = lenient("pair/pair.toml");
  ASSERT_EQ(against.cases.size(), 2U);
  for (const CaseResult& earlier : against.cases) EXPECT_EQ(earlier.status, Status::ok);
}

ON_CPU_AND_GPU(AgainstEarlier);

}  // namespace
}  // namespace twinkern::test
