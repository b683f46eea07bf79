#include <fmt/core.h>

#include "ptx_tools/sass/sass.hpp"
#include "tests/support/ptx.hpp"

namespace twinkern::test {
namespace {

using testing::ElementsAre;

std::string changes(const std::string& a, const std::string& b) {
  return Compared(module_of(a), module_of(b)).changes();
}

const std::string loads =
    "ld.param.u64 %rd1, [x]; ld.global.f32 %f1, [%rd1]; ld.global.f32 %f2, [%rd1+4];\n";

TEST(PtxDiff, PassesOverNamesSpellingsAndDebugLines) {
  EXPECT_EQ(
      changes(loads + "top: add.f32 %f3, %f1, 0f3F800000; @%p1 bra top; st.f32 [%rd1+16], %f3;",
              R"(.loc 1 2 3
    { .reg .b64 p; .reg .b32 u, v;  // f32 and b32 hold the same
      ld.param.u64 p, [ x + 0 ]; $tmp: ld.global.f32 u, [p+0]; ld.global.f32 v, [p+04];
      a: b: add.f32 v, u, 0f3f800000; @%p7 bra b; st.f32 [p+0x10], v; })"),
      "");
}

TEST(PtxDiff, ShowsEachRealChangeInItsOwnRowAlone) {
  const std::string body = loads + R"(
    sub.f32 %f3, %f1, %f2;  setp.lt.f32 %p1, %f3, 0f00000000;  mov.u32 %r1, %tid.x;
    @%p1 bra one;  mul.f32 %f4, %f3, %f1;
    one: st.global.f32 [%rd1+8], %f3;  @%p1 bra two;  ld.global.u8 %r2, [%rd1];
    two: st.global.v2.f32 [%rd1], {%f1, %f2};  @%p1 bra one;  @%p1 bra two;)";
  const std::map<std::string, std::string> edits{{"sub.f32", "sub.rn.f32"},
                                                 {"setp.lt", "setp.le"},
                                                 {"0f00000000", "0f80000000"},
                                                 {"[%rd1+4]", "[%rd1+12]"},
                                                 {"%f3, %f1, %f2", "%f3, %f2, %f1"},
                                                 {"+8], %f3", "+8], %f2"},
                                                 {"[x]", "[y]"},
                                                 {"%tid.x", "%tid.y"},
                                                 {"@%p1 bra one", "@!%p1 bra one"},
                                                 {"bra two", "bra one"},
                                                 {"{%f1, %f2}", "{%f2, %f1}"},
                                                 {"u8 %r2", "u8 %rs2"}};
  for (const auto& [old, fresh] : edits)
    EXPECT_EQ(changes(body, replaced(body, old, fresh)), "c") << fresh;
  EXPECT_EQ(changes(body, replaced(body, "sub.f32", "add.f32")), "-+");
}

TEST(PtxDiff, FollowsValuesThroughRewrittenRegisters) {
  // Both stores name %f1, but in the second kernel it has been written anew.
  EXPECT_EQ(changes(loads + "neg.f32 %f3, %f2; st.f32 [%rd1], %f1;",
                    loads + "neg.f32 %f1, %f2; st.f32 [%rd1], %f1;"),
            "c");
  // A guarded write, a partial one and an unknown opcode each let the old value through.
  for (const std::string write :
       {"@%p1 mov.f32 {}, %f2;", "vadd.u32.u32.u32 {}.h0, %f2, %f2, %f2;", "blend.f32 {}, %f2;"}) {
    const auto with = [&](const char* name) {
      return loads + fmt::format(fmt::runtime(write), name) + "st.f32 [%rd1], " + name + ';';
    };
    EXPECT_NE(changes(with("%f1"), with("%f3")), "") << write;
  }
  // A write at the end of a loop reaches the read at its start.
  const std::string loop = loads + "L: st.f32 [%rd1], %f1; neg.f32 %f1, %f2; @%p1 bra L;";
  EXPECT_EQ(changes(loop, replaced(loop, "neg.f32 %f1", "neg.f32 %f3")), "c");
  // An inner scope hides a name only from its declaration on.
  EXPECT_EQ(changes(loads + "{ st.f32 [%rd1], %f1; .reg .f32 %f1; }",
                    loads + "{ .reg .f32 %f1; st.f32 [%rd1], %f1; }"),
            "c");
}

TEST(PtxDiff, ShowsAMoveAndNotItsReaders) {
  const std::string rest = "mov.u32 %r2, %ntid.x; mov.u32 %r3, %ctaid.x;";
  const std::string use = "mad.lo.s32 %r4, %r2, %r3, %r1;";
  EXPECT_EQ(changes("mov.u32 %r1, %tid.x;" + rest + use, rest + "mov.u32 %r1, %tid.x;" + use),
            "mm");
}

TEST(PtxDiff, ComparesWhatStandsOutsideTheFunctions) {
  const std::string u = ".const .u32 u = 1;\n";
  const std::string v = ".const .u32 v = 1;\n";
  const std::string rest = ".extern .func f(.param .b32 a);\n.extern .func g(.param .b32 a);\n" +
                           kernel("ld.const.u32 %r1, [u]; call f, (%r1);");
  const std::string text = ptx_header + u + v + rest;
  const std::map<std::string, std::string> edits{
      {"sm_90", "sm_90a"},    {"8.0", "8.1"},
      {"size 64", "size 32"}, {"u = 1", "u = 2"},
      {"[u]", "[v]"},         {"call f", "call g"},
      {".b32 a", ".b64 a"},   {"y) {", "y) .maxntid 64 {"}};
  for (const auto& [old, fresh] : edits)
    EXPECT_TRUE(Compared(text, replaced(text, old, fresh)).diff.differs()) << fresh;
  EXPECT_FALSE(Compared(text, ptx_header + v + u + rest).diff.differs());
  const ptx::Selection only{{"k"}};
  EXPECT_TRUE(Compared(text, replaced(text, "u = 1", "u = 2"), only).diff.differs());
  EXPECT_FALSE(Compared(text, replaced(text, "v = 1", "v = 2"), only).diff.differs());
}

Strings pairs_of(const Strings& a, const Strings& b, const ptx::Selection& selection = {}) {
  ptx::Both<std::string> texts{ptx_header, ptx_header};
  int constant = 0;
  for (const int side : {0, 1}) {
    for (const std::string& name : side == 0 ? a : b)
      texts[side] += kernel(fmt::format("mov.u32 %r1, {};", ++constant), name);
  }
  const Compared compared(texts[0], texts[1], selection);
  Strings pairs;
  for (const ptx::FunctionDiff& function : compared.diff.functions) {
    const auto [x, y] = function.ptx.routines;
    pairs.push_back((x != nullptr ? x->name : "") + '=' + (y != nullptr ? y->name : ""));
  }
  return pairs;
}

TEST(PtxDiff, PairsFunctionsByTheirNames) {
  EXPECT_THAT(pairs_of({"_Z3addPf", "_ZN2ns3mulIfEEvPT_", "old"}, {"fresh", "mul", "add"}),
              ElementsAre("_Z3addPf=add", "_ZN2ns3mulIfEEvPT_=mul", "old=", "=fresh"));
  EXPECT_THAT(pairs_of({"one"}, {"other"}), ElementsAre("one=other"));
  const Strings instances{"_Z1kIfEvv", "_Z1kIdEvv"};
  EXPECT_THAT(pairs_of(instances, {"k"}), ElementsAre("_Z1kIfEvv=", "_Z1kIdEvv=", "=k"));
  EXPECT_THAT(pairs_of(instances, {"l", "m"}, {{"k<double>", "m"}}), ElementsAre("_Z1kIdEvv=m"));
}

TEST(PtxDiff, FindsFewChangesAmongManyLines) {
  // The first edit changes what every later line is computed from. With `repeats`, no line is
  // unique, so the alignment has no anchor.
  for (const bool repeats : {false, true}) {
    ptx::Both<std::string> bodies{"mov.u32 %r1, 1;\n", "mov.u32 %r1, 2;\n"};
    for (int i = 0; i < 20000; ++i) {
      const std::string line = fmt::format("mad.lo.s32 %r1, %r1, {}, 3;\n", repeats ? i % 3 : i);
      bodies[0] += line;
      bodies[1] += line;
      for (int extra = 0; i % 5000 == 2500 && extra < (repeats ? 5 : 900); ++extra)
        bodies[1] += "bar.sync 0;\n";
    }
    EXPECT_EQ(changes(bodies[0], bodies[1]), 'c' + std::string(repeats ? 20 : 3600, '+'));
  }
}

TEST(PtxDiff, JudgesSassByTextRegistersEncodingAndConstants) {
  const std::string sass =
      "\t.section\t.nv.constant2.k,\"a\"\n /*0000*/ \t.byte\t0xfc, "
      "0x58\n\t.section\t.text.k,\"ax\"\n.L_x_3:\n"
      "/*0000*/ S2R R2, SR_TID.X ; /* 0x01 */\n /* 0x0a */\n"
      "/*0010*/ @P0 BRA `(.L_x_3) ; /* 0x02 */\n/*0020*/ EXIT ; /* 0x03 */\n"
      ".L_x_4:\n/*0030*/ BRA `(.L_x_4); /* 0x04 */\n/*0040*/ NOP; /* 0x05 */\n.L_x_5:\n";
  const auto verdict = [&](const std::string& other) {
    ptx::Both<ptx::Listing> sides;
    for (const int side : {0, 1}) {
      sides[side].module = ptx::parse(ptx_header + kernel("ret;"));
      const ptx::Routine routine = ptx::read_sass(side == 0 ? sass : other, {}).at(0);
      EXPECT_EQ(std::ranges::count_if(routine.lines, &ptx::Line::is_instruction), 3);
      sides[side].assembly.emplace().sass = {{"k", routine}};
    }
    return ptx::ModuleDiff(sides[0], sides[1], {}).functions.at(0).verdict;
  };
  using enum ptx::SassVerdict;
  EXPECT_EQ(verdict(replaced(replaced(sass, "x_3", "x_9"), "x_3", "x_9")), identical);
  EXPECT_EQ(verdict(replaced(sass, "R2,", "R4,")), rescheduled);
  EXPECT_EQ(verdict(replaced(sass, "0x0a", "0x0b")), rescheduled);
  EXPECT_EQ(verdict(replaced(sass, "TID.X", "TID.Y")), different);
  EXPECT_EQ(verdict(replaced(sass, "0xfc", "0xfd")), different);
}

}  // namespace
}  // namespace twinkern::test
