#include <csignal>

#include "core/util/json.hpp"
#include "tests/support/program.hpp"

namespace twinkern::test {
namespace {

class ResumeInputs : public InFolder {
 protected:
  /// The pair's kernel writes VALUE, which `start` must define. `more` adds lines to the [opencl]
  /// table.
  void write_pair(const std::string& start, const std::string& more = "",
                  const std::string& output = "expect = 2") const {
    write_file(path("src/k.cl"),
               start + "\n__kernel void k(__global float* y) { y[get_global_id(0)] = VALUE; }\n");
    write_file(path("src/k.toml"),
               "kernel = \"k\"\nthreads = [\"n\"]\nblock = [4]\n"
               "args = [{ name = \"y\", type = \"f32\", count = \"n\", " +
                   output + " }]\n[params]\nn = 4\n[opencl]\nsource = \"k.cl\"\n" + more + '\n');
  }

  [[nodiscard]] ProcessResult job(const std::string& words) const {
    return run("twinkern run " + words + " --api opencl --no-ceilings -o out" + on_cpu);
  }

  /// Expects --resume to accept the unchanged run, and to refuse it once the file has this content.
  void expect_noticed(const std::string& words, const std::string& file,
                      const std::string& content) const {
    const ProcessResult first = job(words);
    ASSERT_EQ(first.status, 0) << first.out << first.err;
    const std::vector<double> samples = present(results().cases.at(0).time).samples_s;
    EXPECT_EQ(job(words + " --resume").status, 0);
    EXPECT_EQ(present(results().cases.at(0).time).samples_s, samples);
    write_file(path(file), content);
    const ProcessResult refused = job(words + " --resume");
    EXPECT_EQ(refused.status, 2) << file;
    EXPECT_THAT(refused.err, testing::AllOf(HasSubstr("cannot resume"), HasSubstr(file)));
  }

  const std::string two = "#define VALUE 2\n";
  const std::string three = "#define VALUE 3\n";
};

TEST_F(ResumeInputs, ADataFileNamedByAParameter) {
  const std::string twos("\0\0\0\x40\0\0\0\x40\0\0\0\x40\0\0\0\x40", 16);
  write_file(path("src/y4.bin"), twos);
  write_pair(two, "", "expect = \"y{n}.bin\"");
  expect_noticed("src/k.toml", "src/y4.bin", replace_all(twos, "\x40", "\x41"));
}

TEST_F(ResumeInputs, AMatrixWithAsManyEntries) {
  const std::string head = "%%MatrixMarket matrix coordinate real general\n2 2 2\n1 1 4\n";
  write_file(path("m.mtx"), head + "2 2 4\n");
  expect_noticed("spmv --matrix m.mtx --variant matched", "m.mtx", head + "2 2 5\n");
}

TEST_F(ResumeInputs, AHeaderWhoseNameIsPastedFromAParameter) {
  write_file(path("src/sizes/v4.h"), "#include \"inner.h\"\n");
  write_file(path("src/sizes/inner.h"), two);
  write_pair(
      "#define TEXT(a) #a\n#define QUOTE(a) TEXT(a)\n#define GLUE(a, b) a##b\n"
      "#define JOIN(a, b) GLUE(a, b)\n# /* now */ include \\\n QUOTE(sizes/JOIN(v, TK_N).h)");
  expect_noticed("src/k.toml", "src/sizes/inner.h", three);
}

TEST_F(ResumeInputs, AHeaderNamedByADefine) {
  write_file(path("src/v.h"), two);
  write_pair("#include HEADER", "defines = { HEADER = '\"v.h\"' }");
  expect_noticed("src/k.toml", "src/v.h", three);
}

TEST_F(ResumeInputs, AHeaderInAFolderOfTheOptionsAndOneThatShadowsIt) {
  write_file(path("late/v.h"), two);
  create_directory(path("early"));
  write_pair("#include <v.h>", "options = \"-Iearly\"");
  const std::string words = "src/k.toml --opencl-options '-I late'";
  expect_noticed(words, "late/v.h", "#define VALUE (1 + 1)\n");
  expect_noticed(words, "early/v.h", three);
}

TEST_F(ResumeInputs, ACaseThatTheCommandDoesNotName) {
  write_file(path("inc/v.h"), two);
  write_pair("#include <v.h>", "options = \"-Iinc\"");
  ASSERT_EQ(job("src/k.toml --size 4").status, 0);
  ASSERT_EQ(job("src/k.toml --size 8 --resume").status, 0);
  write_file(path("inc/v.h"), three);
  EXPECT_THAT(job("src/k.toml --size 12 --resume").err, HasSubstr("inc/v.h has changed"));
}

TEST_F(ResumeInputs, AnotherWorkingFolderAndAnUnusedHeaderAreNoChange) {
  write_file(path("src/v.h"), two);
  write_pair("#include \"v.h\"");
  ASSERT_EQ(job("src/k.toml").status, 0);
  write_file(path("src/unused.h"), three);
  EXPECT_EQ(run("cd src; twinkern run k.toml --resume -o ../out" + on_cpu).status, 0);
}

TEST_F(ResumeInputs, ResultsWithoutRecordedInputsGoByTheTimeOfTheFile) {
  write_file(path("inc/v.h"), two);
  write_pair("#include <v.h>", "options = \"-Iinc\"");
  ASSERT_EQ(job("src/k.toml").status, 0);
  Results released = results();
  released.cases.at(0).inputs.reset();
  write_file(path("out/results.json"), results_to_json(released));
  EXPECT_EQ(job("src/k.toml --resume").status, 0);
  ASSERT_EQ(run("sleep 0.02; touch inc/v.h").status, 0);
  EXPECT_THAT(job("src/k.toml --resume").err, HasSubstr("inc/v.h has changed"));
}

TEST_F(ResumeInputs, AKilledCaseIsRunAgainAndACrashedOneIsNot) {
  // The compiler signals the worker that starts it, as long as the file `signal` exists.
  write_file(path("cxx"),
             "#!/bin/bash\ncase $* in *version* | *supported-cpus) ;; *) [ -e signal ] && kill "
             "-$(cat signal) $PPID;; esac\n"
             "exec \"$(type -P clang-{24..15} clang | head -1)\" \"$@\"\n");
  const std::string command =
      "chmod +x cxx; TWINKERN_NVRTC=none TWINKERN_NVCC=none TWINKERN_CLANG=$PWD/cxx twinkern run "
      "fdtd --variant matched --size 18 --api "
      "cuda --cuda-options -DUNCACHED --no-ceilings -o out" +
      on_cpu;
  for (const int signal : {SIGSEGV, SIGTERM}) {
    write_file(path("signal"), std::to_string(signal));
    ASSERT_EQ(run(command).status, 1);
    EXPECT_EQ(results().cases.at(0).killed_by.value_or(0), signal == SIGSEGV ? 0 : signal);
    remove(path("signal"));
    EXPECT_EQ(run(command + "--resume").status, signal == SIGSEGV ? 1 : 0);
  }
}

TEST(JsonText, EveryByteIsReadBackAndUtf8StaysAsItIs) {
  for (const std::string text : {"caf\xe9", "\xff\x80", "\xed\xa0\x80", "\xee\xbe\x80", "\xe6\x97"})
    EXPECT_EQ(decode<std::string>(Json::parse(encode(text).dump())), text);
  EXPECT_EQ(encode(std::string("é日本😀")), "é日本😀");
}

}  // namespace
}  // namespace twinkern::test
