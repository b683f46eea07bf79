#include <gmock/gmock.h>

#include "core/util/errors.hpp"
#include "core/util/toml_table.hpp"
#include "pair_file/read/source_file.hpp"
#include "runner/ptx/files.hpp"

namespace twinkern::test {
namespace {

const std::string utf8_mark = "\xEF\xBB\xBF";

TEST(Decoding, DropsAMarkAndKeepsEveryOtherByte) {
  const std::string text = std::string("// caf\xE9\r\nx\r") + '\0';
  EXPECT_EQ(decode_text(text), text);
  EXPECT_EQ(decode_text(utf8_mark + text), text);
  EXPECT_EQ(decode_text(""), "");
}

TEST(Decoding, EachReaderTakesAMark) {
  const std::string ptx = ".version 8.0\n.target sm_90 // caf\xE9\n";
  EXPECT_EQ(parse_listing("k.ptx", utf8_mark + ptx).module.text, ptx);
  EXPECT_TRUE(parse_toml(utf8_mark + "key = 1\r\n", "k.toml").contains("key"));
  const TempFolder folder;
  write_file(folder.path() / "k.cu", utf8_mark + "// caf\xE9\r\nx\ry");
  EXPECT_EQ(pair::read_source(folder.path() / "k.cu"), "// caf\xE9\nx\ny");
}

TEST(Decoding, EachReaderNamesTheFileThatIsUtf16) {
  const auto names = [](const std::string& origin) {
    return testing::ThrowsMessage<InputError>(
        testing::EndsWith(origin + ": the file is UTF-16; save it as UTF-8"));
  };
  const TempFolder folder;
  for (const std::string& bytes : {std::string("\xFF\xFEx\0", 4), std::string("\xFE\xFF\0x", 4)}) {
    write_file(folder.path() / "k.cu", bytes);
    EXPECT_THAT([&] { parse_listing("k.ptx", bytes); }, names("k.ptx:1:1"));
    EXPECT_THAT([&] { parse_toml(bytes, "k.toml"); }, names("k.toml:1"));
    EXPECT_THAT([&] { pair::read_source(folder.path() / "k.cu"); }, names("k.cu"));
  }
}

}  // namespace
}  // namespace twinkern::test
