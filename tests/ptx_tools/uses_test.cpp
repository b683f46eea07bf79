#include "core/analysis/comparison.hpp"
#include "ptx_tools/analysis/count.hpp"
#include "tests/support/ptx.hpp"
#include "tests/support/samples.hpp"

namespace twinkern::test {
namespace {

/// `k` calls `near`, `aliased` and `outer`. `pointing` calls through a register.
std::string calling_module() {
  return ptx_header + R"(
.const .u32 factor = 7;
.const .u32 unused = 8;
.extern .func outer(.param .b32 a);
.func far() { .reg .b32 %r1; ld.const.u32 %r1, [factor]; add.s32 %r1, %r1, 101; call far; ret; }
.func near() { call.uni far, (); ret; }
.func listed() { .reg .b32 %r1; mov.u32 %r1, 102; ret; }
.func stored() { .reg .b32 %r1; mov.u32 %r1, 103; ret; }
.func target() { .reg .b32 %r1; mov.u32 %r1, 104; ret; }
.func stray() { .reg .b32 %r1; mov.u32 %r1, 105; ret; }
.func aliased();
.alias aliased, target;
.global .u64 table[1] = {listed};
.global .u64 tables[1] = {generic(table)};
)" + kernel("call near; call aliased; call outer, (%r1); ld.global.u64 %rd1, [tables+0];") +
         kernel("mov.u64 %rd1, stored; call stray;", "storing") +
         kernel("proto: .callprototype _ (); call %rd1, (), proto;", "pointing");
}

Strings counted_with(const std::string& pattern) {
  return names_in(ptx::count_functions(ptx::parse(calling_module()), {{pattern}}));
}

TEST(PtxUses, AKernelIsChosenWithAllThatItReaches) {
  EXPECT_THAT(counted_with("k"), testing::ElementsAre("far", "near", "listed", "target", "k"));
  EXPECT_THAT(counted_with("pointing"), testing::IsSupersetOf({"listed", "stored"}));
  EXPECT_THAT(counted_with("pointing"), testing::Not(testing::Contains("stray")));
}

TEST(PtxUses, ADiffOfOneKernelSeesEveryChangeThatItReachesAndNoOther) {
  const std::string text = calling_module();
  const std::map<std::pair<std::string, std::string>, bool> edits{
      {{"101", "1"}, true},   {{"102", "1"}, true},         {{"104", "1"}, true},
      {{"= 7", "= 1"}, true}, {{".b32 a", ".b64 a"}, true}, {{"{listed}", "{stray}"}, true},
      {{"103", "1"}, false},  {{"105", "1"}, false},        {{"= 8", "= 1"}, false}};
  for (const auto& [edit, is_seen] : edits) {
    const std::string edited = replaced(text, edit.first, edit.second);
    EXPECT_EQ(Compared(text, edited, {{"k"}}).diff.differs(), is_seen) << edit.first;
    const Compared whole(text, edited);
    const auto k = std::ranges::find(whole.diff.functions, "k", [](const auto& function) {
      return function.ptx.routines[0]->name;
    });
    EXPECT_EQ(whole.diff.reaches_difference(*k), is_seen) << edit.first;
  }
}

TEST(PtxUses, TheCalleesOfAKernelsPartnerAreComparedToo) {
  const std::string helper = ptx_header + ".func f() { ret; }\n";
  const Compared compared(ptx_header + kernel("", "_Z1kv"), helper + kernel("call f;"),
                          {{"_Z1kv"}});
  EXPECT_EQ(compared.diff.functions.size(), 2U);
}

TEST(PtxLikeness, OtherKernelsOfOneModuleAreNotIdentical) {
  std::vector cases{sample_case("cuda", "matched", 18, 1), sample_case("cuda", "tuned", 18, 1)};
  for (CaseResult& result : cases) result.kernels[0].ptx_hash = "one module";
  EXPECT_EQ(compare_cases(cases).at(0).ptx, CodeSimilarity::identical);
  cases[1].kernels[0].name = "fdtd_tuned";
  EXPECT_EQ(compare_cases(cases).at(0).ptx, CodeSimilarity::different);
}

}  // namespace
}  // namespace twinkern::test
