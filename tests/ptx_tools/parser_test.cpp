#include "ptx_tools/analysis/count.hpp"
#include "ptx_tools/parse/limits.hpp"
#include "ptx_tools/parse/printer.hpp"
#include "tests/fuzz/ptx_fuzzer.hpp"
#include "tests/support/ptx.hpp"

namespace twinkern::test {
namespace {

using testing::ElementsAre;
using testing::StartsWith;

const std::map<std::string, std::vector<std::uint64_t>> instructions_of_samples{
    {"cuda_compute_60", {31}},   {"cuda_compute_70", {31}},  {"opencl_nvidia", {33}},
    {"opencl_clang", {27}},      {"producers/numba", {30}},  {"producers/nvrtc_9", {14}},
    {"producers/rust", {7, 14}}, {"producers/triton", {23}}, {"syntax/ptx_1_4", {2, 9}},
    {"syntax/ptx_8", {4, 19}}};

std::vector<std::uint64_t> totals(const std::string& text) {
  std::vector<std::uint64_t> all;
  for (const auto& function : ptx::count_functions(ptx::parse(text)))
    all.push_back(function.count.instructions);
  return all;
}

std::string parse_error_of(const std::string& text) {
  try {
    ptx::parse(text);
  } catch (const ptx::SyntaxError& error) {
    return error.what();
  }
  return "accepted";
}

TEST(PtxParser, ReadsEveryProducerWithAnyLineEndsAndNul) {
  for (const auto& [name, expected] : instructions_of_samples) {
    const std::string text = sample_ptx(name);
    for (const std::string& form :
         {text, join(split(text, '\n'), "\r\n"), join(split(text, '\n'), "\r"), text + '\0',
          text + '\0' + "\r\n"}) {
      EXPECT_EQ(totals(form), expected) << name;
      EXPECT_FALSE(Compared(text, form).diff.differs()) << name;
      EXPECT_EQ(ptx::parse(form).statements.back().line, ptx::parse(text).statements.back().line);
    }
  }
}

TEST(PtxParser, PrintingChangesNothingAndIsStable) {
  for (const auto& [name, expected] : instructions_of_samples) {
    const std::string text = sample_ptx(name);
    const std::string printed = ptx::print(ptx::parse(text));
    EXPECT_EQ(totals(printed), expected) << name;
    EXPECT_TRUE(check_ptx_tools(text)) << name;
  }
}

TEST(PtxParser, AStringEndsAtItsFirstQuote) {
  EXPECT_TRUE(check_ptx_tools(ptx_header + ".file 1 \"C:\\old\\\"\n\"k.cu\"\n"));
}

TEST(PtxParser, TellsThePartsOfAStatementApart) {
  const ptx::Module module =
      ptx::parse(ptx_header + R"(.file 2 "/src" "d\303\251j\303\240.cu")" + '\n' +
                 kernel("@!%p1 tex.2d.v2.f32 {%f1, %f2}|%p2,\n[t, {%f3, %f4}];"));
  const ptx::Statement& statement = module.statements.back();
  EXPECT_EQ(statement.line, 6U);
  EXPECT_EQ(module.view(statement.guard), "@!%p1");
  EXPECT_EQ(module.view(statement.head), "tex.2d.v2.f32");
  ASSERT_EQ(statement.operands.size(), 2U);
  EXPECT_EQ(module.operand(statement, 1), "[t, {%f3, %f4}]");
  EXPECT_EQ(module.files.at(2), "/src/déjà.cu");
  EXPECT_EQ(module.target, "sm_90");
}

TEST(PtxParser, KeepsAndCountsWhatItDoesNotKnow) {
  const std::string text = ptx_header +
                           ".future 1, 2\n.block name\n{ a; b }\n.novel .entry k() .tuning 4 {\n" +
                           ".hint \"x\";\n.future 3\nwarp9.fold::all.b32 %r1, {1, 2};\nret; }\n";
  const ptx::Module module = ptx::parse(text);
  EXPECT_EQ(ptx::unknown_directives(module),
            (ptx::Histogram{{".block", 1}, {".future", 2}, {".hint", 1}, {".tuning", 1}}));
  const ptx::Count count = ptx::count_functions(module).at(0).count;
  EXPECT_EQ(count.opcodes, (ptx::Histogram{{"ret", 1}, {"warp9.fold::all.b32", 1}}));
  EXPECT_EQ(count.classes.at({ptx::Category::unknown}).instructions, 1U);
  EXPECT_TRUE(check_ptx_tools(text));
  const std::map<std::string, std::string> edits{
      {".future 1", ".future 7"}, {"b }", "c }"},     {".novel", ".other"},
      {".tuning 4", ".tuning 5"}, {"\"x\"", "\"y\""}, {".future 3", ""},
      {"::all", "::any"}};
  for (const auto& [old, fresh] : edits)
    EXPECT_TRUE(Compared(text, replaced(text, old, fresh)).diff.differs()) << old;
}

TEST(PtxParser, NamesTheLineAndColumnOfAFault) {
  const std::string start = ptx_header + ".entry k() {\n";
  const std::vector<std::pair<std::string, std::string>> faults{
      {"", "1:1: there is no PTX here"},
      {"// note\n  int main() {}", "2:3: this is not PTX"},
      {"\x89PNG", "1:1: unexpected byte 0x89"},
      {".version eight", "1:10: expected a version"},
      {".version 8.0\n.entry k() {}", "2:1: expected a .target"},
      {ptx_header + ptx_header, "4:1: a second .version"},
      {ptx_header + ".global\n.func f();", "5:1: expected a name to declare"},
      {ptx_header + "ret;", "4:1: expected a directive"},
      {start + "ret;\n", "5:5: expected the '}' of the function of line 4, but the file ends"},
      {start + "ret;\n.entry l() {}", "6:1: expected the '}' of the function of line 4"},
      {start + "mov.u32 %r1, 0\r\n ret; }", "6:2: expected ',' or ';'"},
      {start + "ld.u32 %r1, [%r2]\n.loc 1 2 3\nret; }", "6:1: expected ',' or ';'"},
      {start + "add.s32 %r1, , %r2; }", "5:14: expected an operand"},
      {start + "ld.u32 %r1, [%r2); }", "5:17: expected ']'"},
      {start + "ld.u32 %r1, [%r2; }", "5:17: expected ',' or a closing bracket"},
      {start + ".reg .b32 ; }", "5:11: expected a name"},
      {start + " /* open }", "5:2: the file ends inside this comment"},
      {start + ".pragma \"open;\n}", "5:9: this string has no closing quote"},
      {start + '\0' + "ret; }", "5:1: unexpected byte 0x00"}};
  for (const auto& [text, message] : faults)
    EXPECT_THAT(parse_error_of(text), StartsWith(message)) << text;
}

TEST(PtxParser, RefusesEveryCutThroughAFunction) {
  for (const char* name : {"syntax/ptx_8", "opencl_nvidia", "producers/rust"}) {
    const std::string text = sample_ptx(name);
    const ptx::Module module = ptx::parse(text);
    const std::size_t begin = module.functions.back().head.begin;
    for (std::size_t size = begin + 1; size <= text.find("\n}", begin) + 1; ++size)
      ASSERT_NE(parse_error_of(text.substr(0, size)), "accepted") << name << " at " << size;
  }
}

TEST(PtxParser, TakesNestingUpToItsLimit) {
  const auto scopes = [](std::size_t depth) {
    return ptx_header + ".entry k()" + std::string(depth, '{') + "ret;" + std::string(depth, '}');
  };
  const auto brackets = [](std::size_t depth) {
    return ptx_header +
           kernel("mov.u32 %r1, " + std::string(depth, '(') + '1' + std::string(depth, ')') + ';');
  };
  EXPECT_THAT(totals(scopes(ptx::max_nesting)), ElementsAre(1));
  EXPECT_THAT(totals(brackets(ptx::max_nesting)), ElementsAre(1));
  EXPECT_EQ(parse_error_of(scopes(1000000)), "4:267: scopes nest deeper than the limit of 256");
  EXPECT_EQ(parse_error_of(brackets(1000000)), "5:270: brackets nest deeper than the limit of 256");
}

}  // namespace
}  // namespace twinkern::test
