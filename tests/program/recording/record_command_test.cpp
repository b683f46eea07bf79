#include <csignal>

#include "tests/program/recording/recorded_program.hpp"

namespace twinkern::test {
namespace {

using RecordCommand = RecordedProgram;

TEST_F(RecordCommand, TheProgramKeepsItsArgumentsStreamsAndStatus) {
  const ProcessResult result = run(
      R"(echo in | twinkern record -o a.rec -- sh -c 'cat; printf "[%s]" "$@"; echo err >&2; exit 7' )"
      "sh -o --help -- '' --limit= 'a b'");
  EXPECT_EQ(result.out, "in\n[-o][--help][--][][--limit=][a b]");
  EXPECT_EQ(result.status, 7);
  EXPECT_THAT(result.err, testing::StartsWith("err\ntwinkern: nothing was recorded in a.rec\n"));
  record_scenario("five_launches 3");
  EXPECT_EQ(present(recording.end).status, 3U);
}

TEST_F(RecordCommand, TheProgramsSignalsAreNeitherBlockedNorIgnored) {
  const auto masks = [&](const std::string& start) {
    // The C library keeps signals 32 and 33 for itself, so only the first 28 are compared.
    return run(start + "sed -nE 's/^Sig(Blk|Ign):.*(.{7})$/\\2/p' /proc/self/status").out;
  };
  EXPECT_EQ(masks("twinkern record -o a.rec -- "), masks(""));
}

TEST_F(RecordCommand, TheSummarySaysWhatIsThereAndWhatComesNext) {
  const std::string summary = record_scenario("five_launches", "--launch 2,4:9");
  EXPECT_THAT(summary, HasSubstr("recorded 1 kernel in a.rec ("));
  EXPECT_THAT(summary, HasSubstr("add (OpenCL): 5 launches, 3 stored"));
  EXPECT_THAT(summary, HasSubstr("twinkern init a.rec"));
  EXPECT_EQ(stored(), "-s-ss");
  EXPECT_EQ(replayed_outputs(), 3);
}

TEST_F(RecordCommand, KernelsAreChosenByPattern) {
  record_scenario("images", "--kernel 'cor*' --kernel none");
  EXPECT_EQ(stored(), "-ss-");
  EXPECT_THAT(record_scenario("five_launches", "--kernel ad"),
              HasSubstr("Compare --kernel ad with the list"));
  EXPECT_EQ(stored(), "-----");
}

TEST_F(RecordCommand, ACrashKeepsWhatWasRecorded) {
  const ProcessResult result =
      run("ulimit -c 0; exec twinkern record -o a.rec -- recorded_opencl crash");
  EXPECT_EQ(result.signal, SIGSEGV);
  EXPECT_THAT(result.err, HasSubstr("ended by signal 11"));
  load();
  EXPECT_EQ(stored(), "ssss");
  EXPECT_EQ(replayed_outputs(), 2);
}

const std::string endless_recording = "twinkern record -o a.rec -- recorded_opencl endless";
const std::string until_ready = "while [ ! -e ready ]; do sleep 0.02; done; ";

TEST_F(RecordCommand, CtrlCOnATerminalKeepsWhatWasRecorded) {
  write_file(path("press.py"), R"(import os, pty, signal, sys, time
pid, terminal = pty.fork()
if pid == 0:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    os.execvp(sys.argv[1], sys.argv[1:])
while not os.path.exists("ready"):
    time.sleep(0.02)
os.write(terminal, b"\x03")
print(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
)");
  EXPECT_EQ(run("timeout 100 python3 press.py " + endless_recording).out, "-2\n");
  load();
  EXPECT_EQ(present(recording.end).signal, static_cast<unsigned>(SIGINT));
  EXPECT_EQ(stored(), "ssss");
}

TEST_F(RecordCommand, SigtermReachesTheProgram) {
  EXPECT_EQ(run(endless_recording + " & " + until_ready + "kill $!; wait $!").status,
            128 + SIGTERM);
  load();
  EXPECT_EQ(present(recording.end).signal, static_cast<unsigned>(SIGTERM));
  EXPECT_EQ(stored(), "ssss");
}

TEST_F(RecordCommand, AnUnfinishedRecordingCanBeRead) {
  const ProcessResult result =
      run(endless_recording + " & " + until_ready + "twinkern report a.rec; kill $!; wait");
  EXPECT_THAT(result.out, HasSubstr("never finished"));
  EXPECT_THAT(result.out, testing::ContainsRegex("add +4 +4"));
}

TEST_F(RecordCommand, EachProcessHasItsOwnTrace) {
  record_command("sh -c 'cd /; recorded_opencl never_read & recorded_opencl never_read; wait'");
  ASSERT_EQ(recording.traces.size(), 2U);
  for (const record::Trace& each : recording.traces) EXPECT_EQ(each.launches().size(), 4U);
}

TEST_F(RecordCommand, NoVariableOrArgumentIsStored) {
  record_command("env OTHER=value-of-other recorded_opencl five_launches", "",
                 "TOKEN=value-of-token");
  EXPECT_EQ(stored(), "sssss");
  const std::string file = read_file(path("a.rec"));
  for (const char* text : {"value-of", "TOKEN", "TWINKERN_RECORD", "five_launches"})
    EXPECT_EQ(file.find(text), std::string::npos) << text;
}

TEST_F(RecordCommand, EqualContentsAreStoredOnce) {
  record_scenario("equal_buffers");
  EXPECT_EQ(replayed_outputs(), 8);
  EXPECT_LT(recording.file_bytes, (3U << 20U) + 10000);
}

TEST_F(RecordCommand, NoDataIsStoredPastTheLimit) {
  EXPECT_THAT(record_scenario("reused_handles", "--limit 100Ki"), HasSubstr("raise --limit"));
  EXPECT_THAT(stored(), testing::MatchesRegex("s+-+"));
  EXPECT_GT(replayed_outputs(), 2);
  EXPECT_LT(recording.file_bytes, 110U << 10U);
}

TEST_F(RecordCommand, AFileThatIsNoRecordingIsKept) {
  write_file(path("notes.rec"), "my notes");
  const ProcessResult result = run("twinkern record -o notes.rec -- touch ran");
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, HasSubstr("notes.rec is already there, and is no recording"));
  EXPECT_EQ(read_file(path("notes.rec")), "my notes");
  EXPECT_FALSE(exists(path("ran")));
}

TEST_F(RecordCommand, AnEarlierRecordingOutlivesAProgramThatCannotStart) {
  record_scenario("five_launches");
  const std::string earlier = read_file(path("a.rec"));
  EXPECT_THAT(run("twinkern record -o a.rec -- ./absent").err,
              HasSubstr("cannot start './absent': No such file"));
  const ProcessResult failed = run("twinkern record -o a.rec -- sh -c ./absent");
  EXPECT_EQ(failed.status, 127);
  EXPECT_THAT(failed.err, HasSubstr("still holds the earlier recording"));
  EXPECT_TRUE(read_file(path("a.rec")) == earlier);
  EXPECT_EQ(run("twinkern record -o b.rec -- absent; ls").out, "a.rec\n");
  record_scenario("never_read");
  EXPECT_EQ(stored(), "ssss");
  EXPECT_EQ(run("ls").out, "a.rec\n");
}

TEST_F(RecordCommand, BadInputIsRefusedWithItsCause) {
  write_file(path("app"), "");
  for (const auto& [words, cause] : std::map<std::string, std::string>{
           {"-- true", "record needs -o FILE"},
           {"-o a.rec", "record needs a program"},
           {"-o a.rec ./app", "write -- before the program"},
           {"-o a.rec -- app", "it is not on PATH; write ./app"},
           {"-o a.rec -- ./app", "Permission denied"},
           {"-o . -- true", "is a folder"},
           {"-o /dev/null -- true", "a recording needs a file"},
           {"-o app/a.rec -- true", "cannot write app/a.rec"},
           {"-o a.rec --kernel '' -- true", "--kernel: is empty"},
           {"-o a.rec --launch 0 -- true", "--launch: a kernel's launches are numbered from 1"},
           {"-o a.rec --launch 5:2 -- true", "ends before it starts"},
           {"-o a.rec --launch 1: -- true", "is no range"},
           {"-o a.rec --launch first -- true", "no whole number"},
           {"-o a.rec --limit 2GB -- true", "--limit: '2GB' is no whole number"}}) {
    const ProcessResult result = run("twinkern record " + words);
    EXPECT_EQ(result.status, 2) << words;
    EXPECT_THAT(result.err, HasSubstr(cause)) << words;
    EXPECT_FALSE(exists(path("a.rec"))) << words;
  }
}

TEST_F(RecordCommand, WorksFromAFolderWithABlankAndAColon) {
  const ProcessResult result = run(R"sh(
      built=$(dirname "$(command -v twinkern)") to='my tools:1'
      mkdir -p "$to/bin" "$to/lib/twinkern"
      cp "$built/twinkern" "$to/bin"
      "$to/bin/twinkern" record -o a.rec -- true
      cp "$built"/../lib/twinkern/libtwinkern_record_*.so "$to/lib/twinkern"
      "$to/bin/twinkern" record -o a.rec -- recorded_opencl never_read)sh");
  EXPECT_THAT(result.err, HasSubstr("the libraries that record are missing"));
  load();
  EXPECT_EQ(stored(), "ssss");
}

TEST_F(RecordCommand, CompletionLeavesTheProgramToTheShell) {
  EXPECT_EQ(run("twinkern --complete 'twinkern record --li'").out, "--limit\n");
  EXPECT_EQ(run("twinkern --complete 'twinkern record -o a.rec -- ./app --li'").out, "");
}

}  // namespace
}  // namespace twinkern::test
