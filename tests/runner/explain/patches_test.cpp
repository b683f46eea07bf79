#include <random>

#include "pair_file/read/source_file.hpp"
#include "runner/source/unified_diff.hpp"
#include "tests/support/program.hpp"

namespace twinkern::test {
namespace {

using Patches = InFolder;

TEST_F(Patches, ApplyToFilesAsTheyAreSaved) {
  std::mt19937 generator(3);
  for (int trial = 0; trial < 48; ++trial) {
    const std::string line_end = trial % 2 == 0 ? "\n" : "\r\n";
    const std::string mark = trial % 3 == 0 ? "\xEF\xBB\xBF" : "";
    std::string saved = mark;
    for (std::size_t line = 2 + generator() % 30; line > 0; --line)
      saved += "a = b" + std::to_string(line % 3) + ';' + line_end;
    write_file(path("my k.cl"), saved + (trial % 4 < 2 ? "" : "last;"));
    Plan plan{{.name = "k",
               .sources = {{Language::opencl, pair::read_source(path("my k.cl"))}},
               .path = path("my k.cl")}};
    const source::Sources sources(plan, Language::opencl);
    const source::File& file = sources.files().at(0);
    source::Edits edits;
    for (std::size_t i = 0; i < file.code_end; ++i) {
      const source::Token& token = file.at(i);
      const std::array<source::Edit, 3> choices{{{file.path, token.begin, token.end(), "x"},
                                                 {file.path, token.begin, token.begin, "#p\n"},
                                                 {file.path, token.end(), token.end(), "\n y"}}};
      if (generator() % 12 == 0 || i + 1 == file.code_end)
        edits.push_back(choices.at(generator() % 3));
    }
    const std::string diff = source::unified_diff(sources, edits);
    write_file(path("diff"), diff);
    // The file lies outside the folder in which the diff was made.
    const ProcessResult process =
        run("cd " + shell_word(std::filesystem::current_path()) + " && " +
            source::patch_command(diff) + " --fuzz=0 < " + shell_word(path("diff")));
    ASSERT_THAT(process.out, testing::MatchesRegex("patching file '.*my k.cl'\n")) << diff;
    ASSERT_EQ(read_file(path("my k.cl")),
              mark + replace_all(source::edited_text(file, edits), "\n", line_end))
        << diff;
  }
}

TEST_F(Patches, AnEditedHeaderIsCompiledAsACopyAndJoinedFilesKeepTheirNames) {
  Plan plan{{.name = "k",
             .sources = {{Language::cuda,
                          "#include <lib/a.h>\n\n" + line_directive("b \"x\".cu") + "int b;"}},
             .path = "k.cu"}};
  plan.files = {{"inc/lib/a.h", "#include \"c.h\"\n"}, {"inc/lib/c.h", "int c;"}, {"k.toml", ""}};
  const source::Sources sources(plan, Language::cuda);
  ASSERT_EQ(sources.files().size(), 4U);
  EXPECT_EQ(sources.files()[1].path, "b \"x\".cu");
  EXPECT_EQ(sources.program_with({}, path("")), plan.program.source(Language::cuda));
  const std::string text = sources.program_with({{"inc/lib/c.h", 4, 5, "d"}}, path("copies"));
  EXPECT_THAT(text, testing::StartsWith("#include \"" + path("copies/2.h").string() + '"'));
  EXPECT_EQ(read_file(path("copies/2.h")), "#include \"" + path("copies/3.h").string() + "\"\n");
  EXPECT_EQ(read_file(path("copies/3.h")), "int d;");
  EXPECT_THROW(std::ignore = sources.program_with({{"k.cu", 0, 3, "a"}, {"k.cu", 2, 4, "b"}}, ""),
               CompileError);
}

}  // namespace
}  // namespace twinkern::test
