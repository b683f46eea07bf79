#include "report/document/csv.hpp"
#include "report/html/markup.hpp"
#include "tests/support/program.hpp"

namespace twinkern::test {
namespace {

TEST(Escaping, ASpreadsheetGetsNumbersAndNoFormulas) {
  EXPECT_EQ(csv_line({"=1+1", "+cmd", "-fmad=false", "@SUM(A1)", "\t=1", "-1+1", "=a,b"}),
            "'=1+1,'+cmd,'-fmad=false,'@SUM(A1),'\t=1,'-1+1,\"'=a,b\"\n");
  EXPECT_EQ(csv_line({"-3", "-1.5e-06", "a=b", "", "日本"}), "-3,-1.5e-06,a=b,,日本\n");
}

TEST(Escaping, MarkdownGetsNoMarkupFromAName) {
  const auto written = [](const std::string& text) { return to_markdown({Paragraph{text}}); };
  EXPECT_EQ(written("a`<b>|[c](d)&lt;"), "a\\`\\<b>\\|\\[c](d)\\&lt;\n");
  EXPECT_EQ(written("`<b>|`"), "\\`\\<b>\\|\\`\n");
  EXPECT_EQ(written("# a\r\n> b"), "\\# a  > b\n");
  EXPECT_EQ(written("    1. a"), "1\\. a\n");
  EXPECT_EQ(written("1.5 s; see `twinkern run --help`"), "1.5 s; see `twinkern run --help`\n");
}

TEST(Escaping, LatexGetsNoCommandFromAName) {
  EXPECT_THAT(to_latex({Paragraph{"\\input{/a}%^^5c`\r\r$&"}}),
              HasSubstr("\\textbackslash{}input\\{/a\\}\\%\\textasciicircum{}\\textasciicircum{}5c"
                        "\\textasciigrave{}  \\$\\&\n"));
}

TEST(Escaping, HtmlGetsNoMarkupFromAName) {
  const std::string name = "<i a=\"b\">&amp;\x01";
  const std::string written = html::to_html({Heading{name}, Paragraph{name}, Bullets{{name}},
                                             Verbatim{{{{name}}}}, Table{{{name}}, {{{name}}}}});
  const std::string rest = replace_all(written, "&lt;i a=&quot;b&quot;&gt;&amp;amp; ", "@");
  EXPECT_EQ(std::ranges::count(rest, '@'), 6) << written;
}

TEST(Escaping, ATerminalGetsNoControlCodesAndColumnsThatLineUp) {
  const Table table{{{"name", Align::left}, {"n"}}, {{{"日本語"}, {"1"}}, {{"\x1b[2J"}, {"2"}}}};
  EXPECT_EQ(to_text({table, Paragraph{"a\x1b[2J"}}, false),
            "  name    n\n  日本語  1\n   [2J    2\n\na [2J\n");
}

}  // namespace
}  // namespace twinkern::test
