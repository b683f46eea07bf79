#include "tests/support/pairs.hpp"

namespace twinkern::test {
namespace {

std::size_t occurrences(const std::string& text, const std::string& part) {
  return (text.size() - replace_all(text, part, "").size()) / part.size();
}

class Mpi : public Pairs {
 protected:
  void SetUp() override {
    Pairs::SetUp();
    if (!find_program("mpirun") || run("twinkern devices | grep -q 'Several ranks'").status == 0)
      GTEST_SKIP() << "MPI is not installed";
  }

  /// A command that hangs ends with the status 124.
  [[nodiscard]] ProcessResult launch(int ranks, const std::string& command) const {
    return run("timeout 400 mpirun --oversubscribe --allow-run-as-root --bind-to none -n " +
               std::to_string(ranks) + ' ' + command + " --no-ceilings --budget 0.01 -o out" +
               devices());
  }

  void expect_one_answer(const std::string& workload, int ranks, const std::string& precision,
                         double tolerance) const {
    const std::string count = std::to_string(ranks);
    const ProcessResult process =
        launch(ranks, "twinkern run " + workload + " --precision " + precision +
                          " --set nx=21 --set ny=19 --set nz=17 --set ranks=1," + count +
                          " --set overlap=gpu-only,hybrid-yz,hybrid-y");
    ASSERT_EQ(process.status, 0) << process.out << process.err;
    const Results all = results();
    ASSERT_EQ(all.cases.size(), 16U);
    const auto checksum = [](const CaseResult& result) {
      return std::stod(format_value(result.observations.at("checksum")));
    };
    for (const CaseResult& result : all.cases) {
      EXPECT_TRUE(result.time && present(result.verification).passed()) << result.id;
      EXPECT_NEAR(checksum(result), checksum(all.cases[0]), tolerance) << result.id;
      const bool is_distributed = format_value(result.params.at("ranks")) == count;
      ASSERT_EQ(result.breakdown.has_value(), is_distributed) << result.id;
      if (is_distributed) expect_complete_breakdown(present(result.breakdown), result, ranks);
    }
  }

  static void expect_complete_breakdown(const Breakdown& breakdown, const CaseResult& result,
                                        int ranks) {
    EXPECT_EQ(breakdown.ranks_y * breakdown.ranks_z, static_cast<std::uint64_t>(ranks));
    EXPECT_GT(std::min({breakdown.compute_s, breakdown.copies_s, breakdown.exchange_s,
                        breakdown.waiting_s}),
              0);
    EXPECT_NEAR((breakdown.device.amount + breakdown.host.amount) * ranks, 21 * 19 * 17, 1e-6);
    EXPECT_EQ(breakdown.host.amount > 0,
              format_value(result.params.at("overlap")) == "hybrid-yz" ||
                  (result.id.find("hybrid") != std::string::npos && breakdown.ranks_y > 1))
        << result.id;
  }
};
ON_CPU_AND_GPU(Mpi);

TEST_P(Mpi, TwoRanksGiveTheAnswerOfOne) { expect_one_answer("phasefield", 2, "f32", 1e-6); }
TEST_P(Mpi, ThreeRanksGiveTheAnswerOfOne) { expect_one_answer("diffusion", 3, "f64", 1e-14); }
TEST_P(Mpi, FourRanksGiveTheAnswerOfOne) { expect_one_answer("phasefield", 4, "f64", 1e-13); }

using MpiOnCpu = Mpi;
INSTANTIATE_TEST_SUITE_P(Cpu, MpiOnCpu, testing::Values(false));

TEST_P(MpiOnCpu, AllRanksAreTakenByDefaultAndOneReports) {
  const ProcessResult process = launch(4, "twinkern run phasefield --size 9 --variant tuned");
  EXPECT_EQ(process.status, 0) << process.err;
  EXPECT_EQ(occurrences(process.out, "Where ranks share a device, this is no scaling"), 2U);
  EXPECT_EQ(process.out.find_first_of("\x1b\r"), std::string::npos);
  ASSERT_EQ(results().cases.size(), 2U);
  EXPECT_EQ(format_value(results().cases[0].params.at("ranks")), "4");
  EXPECT_FALSE(exists(path("out/results.1.json")));
}

TEST_P(MpiOnCpu, TheStudyProjectsAndSkipsWhatWasNotLaunched) {
  const ProcessResult process = launch(2, "twinkern study stencil-scaling --quick --api opencl");
  EXPECT_EQ(process.status, 0) << process.err;
  for (const char* text : {"PROJECTION of strong scaling", "PROJECTION of weak scaling", "4,096",
                           "no scaling measurement"}) {
    EXPECT_THAT(process.out, HasSubstr(text));
    EXPECT_THAT(read_file(path("out/report.html")), HasSubstr(text));
  }
  const std::string page = read_file(path("out/report.html"));
  EXPECT_THAT(page, HasSubstr(R"(class="warning">Where ranks share a device)"));
  for (const CaseResult& result : results().cases)
    EXPECT_EQ(result.status == Status::ok, format_value(result.params.at("ranks")) != "4");
}

TEST_P(MpiOnCpu, BadInputGetsOneMessage) {
  const std::vector<std::pair<std::string, std::string>> refusals{
      {"twinkern run diffusion --size 1", "cannot be cut for 3 ranks"},
      {"twinkern run diffusion --set r=1", "is unstable"},
      {"twinkern run difusion", "did you mean"},
      {"env TWINKERN_MPI=none twinkern run diffusion", "no such plugin"}};
  for (const auto& [command, message] : refusals) {
    const ProcessResult process = launch(3, command + " --api opencl");
    EXPECT_EQ(process.status, 2) << command;
    EXPECT_EQ(occurrences(process.err, message), 1U) << process.err;
    EXPECT_EQ(occurrences(process.err, "twinkern: "), 1U) << process.err;
  }
  EXPECT_EQ(occurrences(launch(3, "twinkern explain diffusion").err, "runs on one rank"), 1U);
}

const std::string faulty =
    "twinkern_planted run distributed --size 8 --variant matched --api cuda ";

TEST_P(MpiOnCpu, AFailureOnOneRankEndsAllAndKeepsWhatWasDone) {
  for (const char* rank : {"0", "2"}) {
    const ProcessResult process = launch(3, faulty + "--set fault=none,throw,nan --set on=" + rank);
    EXPECT_EQ(process.status, 1) << process.err;
    const Results all = results();
    EXPECT_EQ(case_with(all, "fault=none").status, Status::ok);
    EXPECT_EQ(present(case_with(all, "fault=throw").reason),
              rank[0] == '0' ? "the planted fault" : "rank 2: the planted fault");
    EXPECT_THAT(present(case_with(all, "fault=nan").reason), HasSubstr("--resume runs this one"));
    EXPECT_EQ(occurrences(process.out, "the planted fault"), 1U) << process.out;
  }
}

TEST_P(MpiOnCpu, ANanIsTracedToItsStepAndALackOfRoomSkipsOneCase) {
  EXPECT_EQ(launch(3, faulty + "--set fault=nan,room,none").status, 1);
  const Results all = results();
  EXPECT_THAT(present(case_with(all, "fault=nan").reason), HasSubstr("not finite from step 2 on"));
  EXPECT_EQ(present(case_with(all, "fault=room").reason), "rank 1: the planted lack of room");
  EXPECT_EQ(case_with(all, "fault=none").status, Status::ok);
}

TEST_P(MpiOnCpu, ARankThatDiesOrHangsHoldsNoOtherUp) {
  const std::string command = faulty + "--set fault=";
  for (const std::string fault : {"crash --set on=1", "crash --set on=0", "hang --timeout 15"}) {
    const ProcessResult process = launch(3, command + fault);
    EXPECT_THAT(process.status, testing::AllOf(testing::Ne(0), testing::Ne(124))) << fault;
    EXPECT_THAT(process.out + process.err,
                testing::ContainsRegex(fault[0] == 'h' ? "timed out after 15 s" : "[Kk]illed"));
  }
}

}  // namespace
}  // namespace twinkern::test
