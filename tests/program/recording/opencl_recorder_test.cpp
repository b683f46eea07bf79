#include <numeric>

#include "core/system/host.hpp"
#include "tests/program/recording/recorded_program.hpp"
#include "tests/support/devices.hpp"

namespace twinkern::test {
namespace {

using record::ArgumentKind;
using testing::ElementsAre;
using OpenclRecorder = RecordedProgram;

TEST_F(OpenclRecorder, HoldsTheSourceTheLaunchesTheirTimesAndTheData) {
  record_scenario("five_launches");
  EXPECT_EQ(trace().process.api, record::Api::opencl);
  EXPECT_EQ(trace().process.program, "recorded_opencl");
  EXPECT_EQ(trace().kernel(1).name, "add");
  EXPECT_NE(trace().kernel(1).device, "");
  EXPECT_THAT(recording.read(code_of(0).image), HasSubstr("kernel void add("));
  EXPECT_GT(code_of(0).nanoseconds, 0U);
  EXPECT_EQ(stored(), "sssss");
  EXPECT_EQ(replayed_outputs(), 3);
  EXPECT_THAT(launch(4).threads, ElementsAre(1024, 1, 1));
  EXPECT_THAT(launch(4).block, ElementsAre(0, 0, 0));
  for (const auto* each : trace().launches()) EXPECT_GT(each->nanoseconds.value_or(0), 0U);
}

TEST_F(OpenclRecorder, EveryOutputFollowsFromTheRecordsAfterRandomCommands) {
  record_scenario("random_commands");
  EXPECT_THAT(stored(), Not(HasSubstr("-")));
  EXPECT_GT(replayed_outputs(), 80);
  record_scenario("random_commands", "--launch 5:40,60,100:130");
  EXPECT_EQ(std::ranges::count(stored(), 's'), 68);
  EXPECT_GT(replayed_outputs(), 30);
}

TEST_F(OpenclRecorder, ASubBufferIsAPlaceInItsParentWhichItKeepsAlive) {
  record_scenario("sub_buffer");
  const record::Argument& data = launch(0).arguments.at(0);
  EXPECT_EQ(data.bytes, std::string(8, '\0'));
  EXPECT_EQ(data.pointers.at(0).place, (record::Place{1, 4096}));
  EXPECT_EQ(data.extent, 4096U);
  EXPECT_EQ(trace().allocation(1).bytes, 3 * 4096U);
  EXPECT_EQ(replayed_outputs(), 3);
}

TEST_F(OpenclRecorder, HostMemoryIsReadAroundEachLaunch) {
  record_scenario("host_memory");
  EXPECT_EQ(trace().allocation(1).kind, record::MemoryKind::shared);
  EXPECT_EQ(replayed_outputs(), 4);
}

TEST_F(OpenclRecorder, SeesWhatTheHostWritesToABufferThatStaysMapped) {
  record_scenario("stays_mapped");
  EXPECT_EQ(stored(), "ss");
  EXPECT_GE(replayed_outputs(), 2);
}

TEST_F(OpenclRecorder, FreshMemoryBringsNothingOfTheHeap) {
  record_command("recorded_opencl fresh_memory", "", "SECRET=swordfish");
  EXPECT_EQ(stored(), "s");
  EXPECT_EQ(read_file(path("a.rec")).find("swordfish"), std::string::npos);
}

TEST_F(OpenclRecorder, ReadsABufferThatTheHostMayNot) {
  record_scenario("hidden_from_host");
  EXPECT_EQ(stored(), "s");
  EXPECT_EQ(replayed_outputs(), 2);
}

TEST_F(OpenclRecorder, AReusedHandleIsANewAllocation) {
  record_scenario("reused_handles");
  ASSERT_EQ(trace().allocations.size(), 20U);
  for (record::Id id = 1; id <= 20; ++id)
    EXPECT_EQ(launch(id - 1).arguments.at(0).pointers.at(0).place.allocation, id);
  EXPECT_EQ(replayed_outputs(), 20);
}

TEST_F(OpenclRecorder, TellsTheKindsOfArgumentsApart) {
  record_scenario("arguments");
  const std::vector<record::Argument>& all = launch(0).arguments;
  ASSERT_EQ(all.size(), 7U);
  for (const std::size_t null : {1, 6}) {
    EXPECT_EQ(all[null].kind, ArgumentKind::value);
    EXPECT_EQ(all[null].bytes, std::string(8, '\0'));
    EXPECT_TRUE(all[null].pointers.empty());
  }
  EXPECT_EQ(std::pair(all[2].kind, all[2].extent), std::pair(ArgumentKind::local, 8UL));
  EXPECT_EQ(std::pair(all[3].kind, all[3].extent), std::pair(ArgumentKind::local, 400UL));
  EXPECT_THAT(integers_in(all[4].bytes), ElementsAre(5, 0x3f000000));
  EXPECT_THAT(integers_in(all[5].bytes), ElementsAre(0, 3 << 8));
  EXPECT_EQ(launch(0).dimensions, 2U);
  EXPECT_THAT(launch(0).block, ElementsAre(8, 2, 1));
  EXPECT_THAT(launch(1).threads, ElementsAre(1, 1, 1));
  EXPECT_EQ(stored(), "ss");
}

TEST_F(OpenclRecorder, ACloneKeepsItsOwnArguments) {
  record_scenario("cloned");
  EXPECT_THAT(integers_in(launch(2).arguments.at(1).bytes), ElementsAre(1));
  EXPECT_EQ(replayed_outputs(), 3);
}

TEST_F(OpenclRecorder, HoldsImagesAndSamplers) {
  EXPECT_THAT(record_scenario("images"),
              HasSubstr("Launch 1 of blue cannot be replayed: one of its images"));
  EXPECT_EQ(stored(), "sss-");
  const std::vector<record::Argument>& flip = launch(0).arguments;
  EXPECT_EQ(flip.at(0).kind, ArgumentKind::texture);
  EXPECT_EQ(flip.at(0).texel, (record::Texel{record::Channel::signed_integer, 4, 4}));
  EXPECT_EQ(flip.at(1).kind, ArgumentKind::surface);
  EXPECT_EQ(flip.at(2).kind, ArgumentKind::sampler);
  EXPECT_EQ(flip.at(2).sampling, record::Sampling{record::Addressing::border});
  std::map<record::Id, std::vector<int>> last;
  for (const record::Event& event : trace().events) {
    if (const auto* content = std::get_if<record::Content>(&event))
      last[content->allocation] = integers_in(recording.read(content->data));
  }
  EXPECT_EQ(last.at(2).at(0), 28);
  EXPECT_EQ(last.at(2).at(32), 9);
  std::vector<int> volume(std::size_t{4} * 101 * 103 * 11);
  std::iota(volume.begin(), volume.end(), 0);
  for (const record::Id id : {4, 5}) {
    EXPECT_THAT(trace().allocation(id).size, ElementsAre(101, 103, 11));
    EXPECT_TRUE(last.at(id) == volume);
  }
}

TEST_F(OpenclRecorder, HoldsTheHeadersThatTheSourceIncludes) {
  write_file(path("inc/first.h"), "#include\"deep/second.h\" // unused.h\r\n");
  write_file(path("inc/deep/second.h"), "#pragma once\n#include \"../deep/second.h\"\n");
  write_file(path("named.h"), "#define NAMED_VALUE 1\n");
  write_file(path("unused.h"), "");
  record_scenario("headers");
  const Path folder = canonical(path("."));
  EXPECT_EQ(code_of(0).folder, folder);
  EXPECT_EQ(code_of(0).options, "-I inc -I. -DNAMED=<named.h>");
  Strings names;
  for (const record::Header& header : code_of(0).headers) {
    names.push_back(Path(header.path).lexically_relative(folder));
    EXPECT_EQ(recording.read(header.text), read_file(header.path));
  }
  EXPECT_THAT(names, ElementsAre("inc/deep/second.h", "inc/first.h", "named.h"));
}

TEST_F(OpenclRecorder, ABinaryHasItsSourceOnlyWhereThisProcessBuiltIt) {
  record_scenario("own_binary");
  EXPECT_EQ(code_of(0).kind, record::CodeKind::opencl_source);
  EXPECT_EQ(code_of(0).options, "-DORIGINAL");
  EXPECT_THAT(record_scenario("foreign_binary"), HasSubstr("its source is not in the recording"));
  EXPECT_EQ(code_of(0).kind, record::CodeKind::opencl_binary);
  EXPECT_TRUE(recording.read(code_of(0).image) == read_file(path("add.bin")));
}

TEST_F(OpenclRecorder, ALinkedProgramHasItsSourceWhereThereIsOne) {
  record_scenario("linked");
  EXPECT_EQ(code_of(0).options, "-DPART");
  EXPECT_EQ(recording.read(code_of(0).headers.at(0).text), "#define GIVEN 1\n");
  EXPECT_EQ(stored(), "s-");
  EXPECT_EQ(launch(1).obstacle, "its program was linked from several");
}

TEST_F(OpenclRecorder, NamesWhatCannotBeReplayedAndKeepsTheRest) {
  const std::string summary = record_scenario("unreplayable");
  EXPECT_THAT(summary, HasSubstr("Launch 2 of add cannot be replayed: it has a global offset."));
  EXPECT_THAT(summary, HasSubstr("Launch 3 of add cannot be replayed: it uses shared virtual"));
  EXPECT_THAT(summary, HasSubstr("native kernel"));
  EXPECT_EQ(stored(), "s--ss");
  EXPECT_EQ(replayed_outputs(), 3);
}

TEST_F(OpenclRecorder, RefusedCallsKeepTheirErrorsAndLeaveNoLaunch) {
  record_scenario("refused_calls");
  EXPECT_EQ(present(recording.end).signal, 0U);
  EXPECT_EQ(stored(), "ss");
  EXPECT_GE(replayed_outputs(), 2);
  record_scenario("refused_calls", "--launch 2");
  EXPECT_EQ(stored(), "-s");
  EXPECT_EQ(launch(1).ordinal, 2U);
}

TEST_F(OpenclRecorder, FollowsSeveralThreadsQueuesAndContexts) {
  record_scenario("threads");
  EXPECT_EQ(stored(), std::string(150, 's'));
  EXPECT_EQ(replayed_outputs(), 150);
  std::map<std::uint64_t, int> by_queue;
  for (const auto* each : trace().launches()) ++by_queue[each->queue];
  EXPECT_EQ(by_queue, (std::map<std::uint64_t, int>{{1, 50}, {2, 50}, {3, 50}}));
}

TEST_F(OpenclRecorder, WaitsForAnOutOfOrderQueueThatWasReleased) {
  record_scenario("out_of_order");
  EXPECT_EQ(stored(), std::string(20, 's'));
  EXPECT_EQ(replayed_outputs(), 4);
}

TEST_F(OpenclRecorder, DoesNotWaitForAUserEventOrACallback) {
  const Stopwatch watch;
  EXPECT_THAT(record_scenario("user_event"), HasSubstr("waits for a user event"));
  EXPECT_EQ(stored(), "s--s");
  EXPECT_EQ(replayed_outputs(), 2);
  record_scenario("releasing_callbacks");
  EXPECT_EQ(stored(), std::string(21, 's'));
  EXPECT_GE(replayed_outputs(), 2);
  EXPECT_LT(watch.elapsed_s(), 29);
}

TEST_F(OpenclRecorder, TheProgramDoesNotSeeTheProfilingThatTimesItsLaunches) {
  record_scenario("profiling");
  for (const std::size_t index : {1, 2, 3}) EXPECT_GT(launch(index).nanoseconds.value_or(0), 0U);
}

TEST_F(OpenclRecorder, StoresOutputsAtExitAndNotInAForkedChild) {
  for (const char* scenario : {"never_read", "forks"}) {
    record_scenario(scenario);
    EXPECT_EQ(replayed_outputs(), 3) << scenario;
  }
}

TEST_F(OpenclRecorder, AWriteErrorStopsOnlyTheRecording) {
  const std::string err = record_scenario("closes_descriptors");
  EXPECT_THAT(split(err, '\n'),
              testing::Contains(HasSubstr("recording of OpenCL has stopped")).Times(1));
  EXPECT_THAT(trace().notes, ElementsAre(HasSubstr("lacks the later calls")));
  EXPECT_EQ(read_file(path("own.txt")), "");
  EXPECT_EQ(stored(), "ssss");
}

TEST_F(OpenclRecorder, SeesALoaderThatIsOpenedAtRunTimeOrByAPlugin) {
  for (const std::string& library :
       Strings{"libOpenCL.so.1", test_library("librecorded_plugin.so")}) {
    record_command("recorded_unlinked " + library);
    EXPECT_EQ(stored(), "s") << library;
    EXPECT_EQ(replayed_outputs(), 1) << library;
  }
}

TEST_F(OpenclRecorder, AProgramWithoutOpenclFindsNone) {
  EXPECT_THAT(record_command("recorded_unlinked"), HasSubstr("No use of CUDA or OpenCL was seen"));
  EXPECT_EQ(run("twinkern record -o a.rec -- recorded_unlinked").out, "function 0, loader 0\n");
}

TEST_F(OpenclRecorder, TheUsersOwnPreloadedLibraryStillWorks) {
  const std::string variables =
      "ASAN_OPTIONS=verify_asan_link_order=0 LD_PRELOAD=" + test_library("librecorded_preload.so");
  record_command("recorded_opencl never_read", "", variables);
  EXPECT_EQ(run(variables + " recorded_opencl never_read").out, "finish\n");
  EXPECT_EQ(stored(), "ssss");
}

class GpuOpenclRecorder : public RecordedProgram {
 protected:
  void SetUp() override {
    if (!find_device("opencl", true)) skip_for_want_of_a_gpu();
  }
};

TEST_F(GpuOpenclRecorder, EveryOutputFollowsFromTheRecords) {
  for (const std::string scenario :
       {"five_launches", "random_commands", "sub_buffer", "host_memory", "hidden_from_host",
        "reused_handles", "own_binary", "threads", "out_of_order", "user_event",
        "releasing_callbacks", "profiling", "never_read", "forks"}) {
    SCOPED_TRACE(scenario);
    EXPECT_THAT(record_command("recorded_opencl " + scenario, "", "RECORDED_DEVICE=gpu"),
                Not(HasSubstr("could not be read")));
    EXPECT_GT(replayed_outputs(), 0);
    EXPECT_GT(launch(0).nanoseconds.value_or(0), 0U);
  }
}

TEST_F(GpuOpenclRecorder, KeepsTheLinkersOptions) {
  record_command("recorded_opencl linked", "", "RECORDED_DEVICE=gpu");
  EXPECT_EQ(code_of(0).options, "-DPART -cl-no-signed-zeros");
}

TEST_F(GpuOpenclRecorder, TellsTheKindsOfArgumentsApart) {
  record_command("recorded_opencl arguments", "", "RECORDED_DEVICE=gpu");
  EXPECT_EQ(launch(0).arguments.at(2).kind, ArgumentKind::local);
  EXPECT_EQ(launch(0).arguments.at(6).kind, ArgumentKind::value);
  record_command("recorded_opencl images", "", "RECORDED_DEVICE=gpu");
  EXPECT_EQ(stored(), "sss-");
  EXPECT_EQ(launch(0).arguments.at(1).kind, ArgumentKind::surface);
}

}  // namespace
}  // namespace twinkern::test
