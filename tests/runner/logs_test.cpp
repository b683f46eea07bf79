#include "runner/check/logs.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "core/system/files.hpp"

namespace twinkern::test {
namespace {

using testing::ElementsAre;

/// Returns a line for each fault in a stored log: kind, words, places, first thread and count.
Strings faults_in_log(const std::string& name) {
  const std::string log = read_file("tests/data/logs/" + name + ".log");
  const auto never = [](const SourcePlace& /*place*/, std::size_t /*column*/) { return false; };
  Strings lines;
  for (const Fault& fault :
       name.starts_with("oclgrind") ? read_oclgrind_log(log, never) : read_sanitizer_log(log)) {
    Strings places;
    for (const SourcePlace& place : fault.places)
      places.push_back(fmt::format("{}:{}", place.file, place.line));
    lines.push_back(fmt::format("{} | {} | {} | {} | {}", name_of(fault.kind), fault.what,
                                join(places, " "), fault.thread, fault.reports));
  }
  return lines;
}

TEST(SanitizerLogs, CleanLogsHaveNoFault) {
  for (const char* name : {"memcheck-clean", "racecheck-clean", "oclgrind-clean"})
    EXPECT_THAT(faults_in_log(name), testing::IsEmpty()) << name;
}

TEST(SanitizerLogs, BadAccessesAtOnePlaceAreOneFault) {
  EXPECT_THAT(faults_in_log("memcheck-overrun"),
              ElementsAre("bad-access | Invalid __global__ write of size 4 bytes | "
                          "/src/faults.cu:4 | thread (0,0,0) in block (1,0,0) | 2"));
  EXPECT_THAT(faults_in_log("oclgrind-overrun"),
              ElementsAre("bad-access | Invalid write of size 4 at global memory | faults.cl:5 | "
                          "work-item (2,0,0) | 2"));
}

TEST(SanitizerLogs, ARaceHasBothPlacesWhicheverIsReportedFirst) {
  EXPECT_THAT(faults_in_log("racecheck-race"),
              ElementsAre("race | Data race in shared memory | /src/faults.cu:9 /src/faults.cu:10 "
                          "|  | 256"));
  EXPECT_THAT(faults_in_log("oclgrind-race"),
              ElementsAre("race | Read-write data race at local memory | faults.cl:11 faults.cl:12 "
                          "| work-item (2,0,0) | 4"));
}

TEST(SanitizerLogs, EachBadBarrierIsAFaultOfItsOwn) {
  EXPECT_THAT(faults_in_log("synccheck-divergent"),
              ElementsAre("barrier | Barrier error detected. Divergent thread(s) in warp. | "
                          "/src/faults.cu:14 | thread (0,0,0) in block (0,0,0) | 32",
                          "barrier | Barrier error detected. Invalid arguments. | "
                          "/usr/local/cuda/targets/x86_64-linux/include/sm_30_intrinsics.hpp:110 | "
                          "thread (0,0,0) in block (0,0,0) | 17"));
  EXPECT_THAT(
      faults_in_log("oclgrind-divergent"),
      ElementsAre("barrier | Work-group divergence detected (barrier) | faults.cl:16 |  | 1"));
}

}  // namespace
}  // namespace twinkern::test
