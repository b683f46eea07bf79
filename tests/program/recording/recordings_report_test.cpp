#include "core/util/json.hpp"
#include "record/format/file_writer.hpp"
#include "tests/program/recording/recorded_program.hpp"

namespace twinkern::test {
namespace {

using testing::ContainsRegex;

/// The recordings are written here, so that their times are known and one can be CUDA's.
class RecordingsReport : public InFolder {
 protected:
  void SetUp() override {
    write("cuda.rec", record::Api::cuda, {"_Z12scale_kernelIfEvPT_", "_Z6smoothPf"}, 1000);
    write("ocl.rec", record::Api::opencl, {"scale", "smooth", "<only>"}, 3000);
  }

  /// The first kernel has two launches, the second three, and so on.
  void write(const std::string& name, record::Api api, const Strings& kernels,
             std::uint64_t nanoseconds) {
    record::begin_recording(path(name), {"./app"});
    record::FileWriter file(path(name), 1);
    file.write(record::Process{api, "app"});
    file.write(record::Code{.nanoseconds = 250'000'000});
    file.write(record::Transfer{record::Direction::to_device, 2048});
    file.write(record::Transfer{record::Direction::to_device, nanoseconds});
    record::Id launches = 0;
    for (record::Id id = 1; id <= kernels.size(); ++id) {
      file.write(record::Kernel{kernels[id - 1], 1, "Card"});
      for (record::Id i = 0; i <= id; ++i) {
        file.write(record::Launch{.kernel = id,
                                  .threads = {64, id, 1},
                                  .block = {32, 1, 1},
                                  .obstacle = id == 3 && i > 0 ? "it is odd" : "",
                                  .is_stored = i == 0});
        if (++launches != 9) file.write(record::Outcome{launches, false, nanoseconds});
      }
    }
    file.write(record::Note{"A note."});
    record::finish_recording(path(name), {});
  }
};

TEST_F(RecordingsReport, SetsTwinsInOneRow) {
  const ProcessResult result = run("twinkern report cuda.rec ocl.rec");
  ASSERT_EQ(result.status, 0) << result.err;
  for (const char* line :
       {"A +cuda.rec +app +CUDA +Card +5 +1 +250.0 ms",
        "scale_kernel<float>[^ ]* / scale +2 +1 +2.000 us +2 +1 +6.000 us",
        "smooth +3 +1 +3.000 us +3 +1 +9.000 us", "<only> +4 +1 +9.000 us\\+",
        "smooth +64x2 / 32x1 +64x2 / 32x1", "to the device +2 +3.0 KiB +2 +4.9 KiB",
        "no[ \n]fair[ \n]comparison",
        "Launch 2 of <only>, and 2 more, cannot be replayed: it is odd.", "A note."})
    EXPECT_THAT(result.out, ContainsRegex(line));
}

TEST_F(RecordingsReport, HonoursEachFormat) {
  const Json json = Json::parse(run("twinkern report cuda.rec ocl.rec --format json").out);
  const Json& opencl = json.at("programs").at(1);
  EXPECT_EQ(opencl.at("kernels").at(1).at("row"),
            json.at("programs").at(0).at("kernels").at(1).at("row"));
  EXPECT_EQ(opencl.at("kernels").at(1).at("device_s"), 9e-6);
  EXPECT_EQ(opencl.at("copies").at("to_device").at("bytes"), 5048);
  EXPECT_THAT(
      run("twinkern report cuda.rec ocl.rec --format csv").out,
      HasSubstr(
          "\n1,cuda.rec,cuda,scale_kernel<float>,2,1,2,2e-06,64 / 32,\n1,ocl.rec,opencl,scale,"));
  EXPECT_THAT(run("twinkern report ocl.rec --format markdown").out,
              ContainsRegex("\\| smooth +\\|"));
  EXPECT_THAT(run("twinkern report ocl.rec --format latex").out, HasSubstr("\\toprule"));
}

TEST_F(RecordingsReport, WritesAPageThatItMayReplace) {
  ASSERT_EQ(run("twinkern report cuda.rec -o a.html && twinkern report cuda.rec ocl.rec -o a.html")
                .status,
            0);
  const std::string page = read_file(path("a.html"));
  EXPECT_THAT(page, HasSubstr("&lt;only&gt;"));
  EXPECT_THAT(page, Not(HasSubstr("<only>")));
  EXPECT_THAT(page, HasSubstr("no fair comparison"));
}

TEST_F(RecordingsReport, ShowsARecordingOfNothing) {
  const ProcessResult result =
      run("twinkern record -o none.rec -- true; twinkern report none.rec ocl.rec cuda.rec");
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.out, HasSubstr("No use of CUDA or OpenCL was seen."));
  EXPECT_THAT(result.out, HasSubstr("smooth"));
}

TEST_F(RecordingsReport, BadInputIsRefusedWithItsCause) {
  write_file(path("results.json"), "{}");
  write_file(path("cut.rec"), read_file(path("ocl.rec")).substr(0, 100));
  for (const auto& [words, cause] : std::map<std::string, std::string>{
           {"cuda.rec absent.rec", "absent.rec: No such file"},
           {"cuda.rec cut.rec", "cut.rec: the recording is cut short"},
           {"cuda.rec results.json", "results.json is no recording"},
           {"cuda.rec -o cuda.rec", "is an input of this command"},
           {"cuda.rec -o ocl.rec", "ocl.rec is already there"},
           {"cuda.rec -o a.html --format csv", "tables go to standard output"},
           {"cuda.rec --all-code", "is for results"}}) {
    const ProcessResult result = run("twinkern report " + words);
    EXPECT_EQ(result.status, 2) << words;
    EXPECT_THAT(result.err, HasSubstr(cause)) << words;
  }
}

}  // namespace
}  // namespace twinkern::test
