#include <fstream>
#include <random>

#include "core/util/errors.hpp"
#include "record/format/file_writer.hpp"
#include "tests/program/recording/recorded_program.hpp"

namespace twinkern::test {
namespace {

class RecordingFile : public RecordedProgram {
 protected:
  void SetUp() override { record_scenario("arguments"); }

  /// Gives the cause for which the file is refused, or "".
  static std::string refusal_of_file(const Path& file) {
    try {
      record::read_recording(file);
      return "";
    } catch (const InputError& error) {
      return error.what();
    }
  }

  [[nodiscard]] std::string refusal_of(const std::string& bytes) const {
    write_file(path("bad.rec"), bytes);
    return refusal_of_file(path("bad.rec"));
  }
};

TEST_F(RecordingFile, EveryTruncationIsRefused) {
  for (std::size_t size = recording.file_bytes - 1; size > 0; --size) {
    resize_file(recording.path, size);
    ASSERT_THAT(
        refusal_of_file(recording.path),
        HasSubstr(size < sizeof(record::FileHead) ? "no file of `twinkern record`" : "cut short"))
        << size;
  }
  EXPECT_THAT(refusal_of(""), HasSubstr("bad.rec: the file is empty"));
}

TEST_F(RecordingFile, EveryChangedByteIsRefused) {
  const std::string whole = read_file(recording.path);
  std::fstream file(recording.path, std::ios::in | std::ios::out | std::ios::binary);
  std::mt19937 random(23);
  for (std::streamoff at = 0; at < std::ssize(whole); ++at) {
    file.seekp(at).put(static_cast<char>(whole[at] ^ (1U << random() % 8))).flush();
    EXPECT_THAT(refusal_of_file(recording.path),
                testing::AnyOf(HasSubstr("is damaged"), HasSubstr("cut short"),
                               HasSubstr("no file of"), HasSubstr("has format")))
        << at;
    file.seekp(at).put(whole[at]).flush();
  }
  EXPECT_EQ(refusal_of_file(recording.path), "");
}

TEST_F(RecordingFile, BytesAfterTheEndAreNoPartOfIt) {
  // A child that outlives the program may go on writing.
  EXPECT_EQ(refusal_of(read_file(path("a.rec")) + "more"), "");
}

TEST_F(RecordingFile, ANewerFormatIsNamed) {
  std::string newer = read_file(path("a.rec"));
  newer.at(offsetof(record::FileHead, version)) = 2;
  EXPECT_THAT(refusal_of(newer), HasSubstr("has format 2, and this twinkern reads format 1"));
}

TEST_F(RecordingFile, RecordsThatDoNotFitTogetherAreRefused) {
  const record::Argument outside{.bytes = std::string(8, '\0'), .pointers = {{0, {1, 65}}}};
  for (const auto& [last, cause] : std::vector<std::pair<record::Record, std::string>>{
           {record::Launch{2}, "names one that the file lacks"},
           {record::Outcome{1}, "names one that the file lacks"},
           {record::Launch{.kernel = 1, .dimensions = 4}, "has no shape"},
           {record::Launch{.kernel = 1, .arguments = {outside}}, "outside its allocation"},
           {record::Content{1, record::Moment::before, {64, {{1, 2}}}},
            "names data that the file lacks"},
           {record::Content{1}, "another size than its allocation"},
           {record::Process{}, "begins twice"}}) {
    record::begin_recording(path("made.rec"), {"app"});
    record::FileWriter writer(path("made.rec"), 1);
    for (const record::Record& each : std::vector<record::Record>{
             record::Process{}, record::Kernel{"k"}, record::Allocation{.bytes = 64}, last})
      writer.write(each);
    EXPECT_THAT(refusal_of(read_file(path("made.rec"))), HasSubstr(cause));
  }
}

TEST_F(RecordingFile, AFrameThatACrashCutIsDropped) {
  record::begin_recording(path("a.rec"), {"app"});
  record::FileWriter writer(path("a.rec"), 1);
  writer.write(record::Process{});
  writer.write(record::Note{"kept"});
  writer.write(record::Note{"cut"});
  resize_file(path("a.rec"), writer.file_bytes() - 1);
  record::finish_recording(path("a.rec"), {0, 9});
  load();
  EXPECT_THAT(trace().notes, testing::ElementsAre("kept", HasSubstr("lacks the later calls")));
  EXPECT_EQ(present(recording.end).signal, 9U);
}

TEST_F(RecordingFile, AKilledProcessTakesNothingFromTheOthers) {
  for (const std::size_t lost : {1, 300, 1010, 1030}) {
    record::begin_recording(path("a.rec"), {"app"});
    record::FileWriter killed(path("a.rec"), 1);
    killed.write(record::Process{});
    killed.write(record::Note{std::string(1000, 'x')});
    resize_file(path("a.rec"), killed.file_bytes() - lost);
    record::FileWriter later(path("a.rec"), 3);
    later.write(record::Process{});
    later.write(record::Note{std::string(500, 'y')});
    record::finish_recording(path("a.rec"), {});
    load();
    EXPECT_THAT(recording.traces.at(1).notes,
                testing::ElementsAre(std::string(500, 'y'), HasSubstr("lacks the later calls")))
        << lost;
  }
}

}  // namespace
}  // namespace twinkern::test
