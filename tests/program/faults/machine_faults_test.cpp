#include <csignal>

#include "tests/support/program.hpp"

namespace twinkern::test {
namespace {

class MachineFaults : public InFolder {
 protected:
  void SetUp() override { std::filesystem::copy("examples/saxpy", path("")); }

  /// Writes a clang that reports its version and architecture, and otherwise runs the script.
  void write_compiler(const std::string& script) const {
    write_file(path("cxx"),
               "#!/bin/sh\ncase $* in --version | *supported-cpus) exec printf '15.0.0\\nsm_75'; "
               "esac\n" +
                   script);
    permissions(path("cxx"), std::filesystem::perms::owner_all);
  }

  void expect_both_verified(const std::string& line) const {
    const ProcessResult process = run(line);
    ASSERT_EQ(process.status, 0) << line << '\n' << process.out << process.err;
    for (const CaseResult& result : results().cases)
      EXPECT_TRUE(result.status == Status::ok && result.verification)
          << line << result.reason.value_or("");
  }

  void expect_named(const std::string& line, const std::string& cause) const {
    const ProcessResult process = run(line);
    EXPECT_EQ(process.status, 2) << line;
    EXPECT_THAT(process.err, HasSubstr(cause));
    EXPECT_THAT(process.out + process.err, Not(HasSubstr("FAILED")));
  }

  const std::string options = " --size 1000 --no-ceilings -o out" + on_cpu;
  const std::string both = " twinkern run saxpy.toml" + options;
  const std::string own_compiler =
      "TWINKERN_CACHE=cache TWINKERN_NVRTC=none TWINKERN_NVCC=none TWINKERN_CLANG=$PWD/cxx";
  /// The script starts a program that ignores SIGHUP, SIGINT and SIGTERM, and waits for it.
  const std::string hangs = "trap '' HUP INT TERM; sleep 300 & echo $! >pid; wait";
  const std::string until_started =
      " & for i in $(seq 3000); do [ -s pid ] && break; sleep 0.02; done; ";
  const std::string tell_what_is_left =
      "; left() { grep -s '^State:.[RS]' /proc/$(cat pid)/status; ls cache | grep tmp-; }; "
      "for i in $(seq 500); do [ -z \"$(left)\" ] && break; sleep 0.02; done; left";
};

TEST_F(MachineFaults, AnUnwritableHomeCacheAndTemporaryFolderAreWorkedThrough) {
  expect_both_verified(
      "unset XDG_CACHE_HOME POCL_CACHE_DIR; HOME=$PWD/saxpy.cu TWINKERN_CACHE=/proc/none "
      "TMPDIR=/proc/none" +
      both);
  expect_named("TWINKERN_CACHE=/proc/none twinkern run saxpy.toml" + on_cpu, "TWINKERN_CACHE");
}

TEST_F(MachineFaults, OddCharactersInEveryPathAreWorkedThrough) {
  const std::string odd = "a b'c\"d$e`f\\g;h,i\xe9";
  std::filesystem::copy("examples/saxpy", path(odd));
  write_file(path(odd + "/inc/empty.h"), "\n");
  for (const std::string source : {"/saxpy.cu", "/saxpy.cl"})
    write_file(path(odd + source), "#include <empty.h>\n" + read_file(path(odd + source)));
  write_file(path(odd + "/saxpy.toml"), "includes = [\"inc\"]\n" + read_file(path("saxpy.toml")));
  const std::string line = "d=$PWD/" + shell_word(odd) +
                           R"(; ln -sfn "$d/out" out; HOME=$d TMPDIR=$d TWINKERN_CACHE=$d/cache )"
                           R"(twinkern run "$d/saxpy.toml" --size 1000 --no-ceilings -o "$d/out" )"
                           R"(--save-outputs "$d/saved")" +
                           on_cpu;
  expect_both_verified(line);
  EXPECT_TRUE(exists(Path(present(results().cases.at(0).pair).outputs.at("y"))));
  for (const CaseResult& result : results().cases)
    EXPECT_EQ(result.kernels.at(0).no_ptx_reason.value_or("").find("refused"), std::string::npos);
  expect_both_verified(line + "--resume");
  const ProcessResult count =
      run("twinkern ptx count --line-info " + shell_word(odd + "/saxpy.toml"));
  EXPECT_EQ(count.status, 0) << count.err;
}

TEST_F(MachineFaults, NoRoomIsNamed) {
  // NVRTC writes no files, so CUDA takes a compiler that does.
  for (const char* api : {"cuda --compiler clang", "opencl"})
    expect_named("ulimit -f 200;" + both + "--api " + api, "no room to compile");
}

TEST_F(MachineFaults, ABrokenOrKilledCompilerIsNoLimitOfTheKernel) {
  for (const auto& [script, cause] :
       {std::pair{"echo 'cannot find ld' >&2; exit 1", "even an empty kernel"},
        {"kill -KILL $$", "killed from outside"},
        {"echo 'error writing to x.s: No space left on device' >&2; exit 1", "No space left"}}) {
    write_compiler(script);
    expect_named(own_compiler + both + "--api cuda", cause);
  }
}

TEST_F(MachineFaults, TheEmulatorTakesAHeaderThatAnOptionIncludes) {
  write_file(path("one.h"), "#define ONE 1\n");
  write_file(path("saxpy.cu"), "static_assert(ONE == 1, \"\");\n" + read_file(path("saxpy.cu")));
  expect_both_verified(both + "--cuda-options '-include one.h'");
}

TEST_F(MachineFaults, ACompilersChildrenAndFoldersEndWithTwinkern) {
  write_compiler(hangs);
  for (const int signal : {SIGHUP, SIGTERM, SIGKILL}) {
    const ProcessResult process =
        run("rm -f pid; " + own_compiler + both + "--api cuda >log" + until_started + "kill -" +
            std::to_string(signal) + " $!; wait $!; echo $?" + tell_what_is_left);
    EXPECT_EQ(process.out, std::to_string(128 + signal) + '\n');
  }
}

TEST_F(MachineFaults, AToolThatNeverAnswersIsKilledAndNamed) {
  write_file(path("ptxas"), "#!/bin/sh\n" + hangs);
  std::filesystem::copy("tests/data/format-1/dump/handshake-compute_70.ptx", path("k.ptx"));
  const ProcessResult process = run(
      "chmod +x ptxas; TWINKERN_CACHE=cache TWINKERN_TOOL_TIMEOUT=0.5 TWINKERN_PTXAS=$PWD/ptxas "
      "twinkern ptx count k.ptx; echo $?" +
      tell_what_is_left);
  EXPECT_EQ(process.out, "2\n");
  EXPECT_THAT(process.err, HasSubstr("ptxas timed out after 0.5 s"));
}

TEST_F(MachineFaults, OnlyAbandonedTemporaryFoldersAreRemoved) {
  const TempFolder live;
  const std::string name = live.path();
  const Path abandoned = name.substr(0, name.size() - 6) + "000000";
  const Path users = live.path().parent_path() / "tmp-backup";
  create_directory(abandoned);
  create_directory(users);
  EXPECT_EQ(run("twinkern devices").status, 0);
  EXPECT_TRUE(exists(live.path()));
  EXPECT_FALSE(exists(abandoned));
  EXPECT_TRUE(remove(users));
}

TEST_F(MachineFaults, TheCacheLosesOldCodeAndThenOldRunsWithANote) {
  const std::string code = "cache/code/" + std::string(31, '0');
  for (const std::string& file :
       {code + '1', code + '2', std::string("cache/code/mine"),
        std::string("cache/runs/00000000000a/r"), std::string("cache/runs/00000000000b/r"),
        std::string("cache/runs/mine/r")})
    write_file(path(file), std::string(1000, 'x'));
  ASSERT_EQ(run("touch -d yesterday " + code + "2 cache/runs/00000000000b").status, 0);
  const auto trim_to = [&](const std::string& limit) {
    return run("TWINKERN_CACHE=cache TWINKERN_CACHE_LIMIT=" + limit +
               " twinkern devices >log; cd cache; echo code/* runs/*");
  };
  const std::string newer_code = code.substr(6) + '1';
  const ProcessResult first = trim_to("3600");
  EXPECT_EQ(first.out, newer_code + " code/mine runs/00000000000a runs/00000000000b runs/mine\n");
  EXPECT_EQ(first.err, "");
  const ProcessResult second = trim_to("0");
  EXPECT_EQ(second.out, "code/mine runs/00000000000a runs/mine\n");
  EXPECT_THAT(second.err, testing::ContainsRegex("removed the old results in .*00000000000b"));
  EXPECT_THAT(trim_to("lots").err, HasSubstr("TWINKERN_CACHE_LIMIT"));
}

}  // namespace
}  // namespace twinkern::test
