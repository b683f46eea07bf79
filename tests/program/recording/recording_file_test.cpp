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

  /// Gives the cause for which the bytes are refused, or "".
  [[nodiscard]] std::string refusal_of(const std::string& bytes) const {
    std::ofstream(path("bad.rec"), std::ios::binary) << bytes;
    try {
      record::read_recording(path("bad.rec"));
      return "";
    } catch (const InputError& error) {
      return error.what();
    }
  }
};

TEST_F(RecordingFile, EveryTruncationIsRefused) {
  const std::string whole = read_file(path("a.rec"));
  EXPECT_EQ(refusal_of(whole), "");
  for (std::size_t size = 1; size < whole.size(); ++size) {
    ASSERT_THAT(
        refusal_of(whole.substr(0, size)),
        HasSubstr(size < sizeof(record::FileHead) ? "no file of `twinkern record`" : "cut short"))
        << size;
  }
  EXPECT_THAT(refusal_of(""), HasSubstr("bad.rec: the file is empty"));
}

TEST_F(RecordingFile, EveryChangedByteIsRefused) {
  const std::string whole = read_file(path("a.rec"));
  std::mt19937 random(23);
  for (std::size_t at = 0; at < whole.size(); ++at) {
    std::string changed = whole;
    changed[at] = static_cast<char>(changed[at] ^ (1U << random() % 8));
    EXPECT_THAT(refusal_of(changed),
                testing::ContainsRegex("bad.rec: .*(damaged|cut short|no file of|format)"))
        << at;
  }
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
  using namespace record;
  const Argument outside{.bytes = std::string(8, '\0'), .pointers = {{0, {1, 65}}}};
  for (const auto& [last, cause] : std::vector<std::pair<Record, std::string>>{
           {Launch{2}, "names one that the file lacks"},
           {Outcome{1}, "names one that the file lacks"},
           {Launch{.kernel = 1, .dimensions = 4}, "has no shape"},
           {Launch{.kernel = 1, .arguments = {outside}}, "outside its allocation"},
           {Content{1, Moment::before, {64, {{1, 2}}}}, "names data that the file lacks"},
           {Content{1}, "another size than its allocation"},
           {Process{}, "begins twice"}}) {
    begin_recording(path("made.rec"), {"app"});
    FileWriter writer(path("made.rec"), 1);
    for (const Record& each :
         std::vector<Record>{Process{}, Kernel{"k"}, Allocation{.bytes = 64}, last})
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
  EXPECT_EQ(trace().notes, Strings{"kept"});
  EXPECT_EQ(present(recording.end).signal, 9U);
}

}  // namespace
}  // namespace twinkern::test
