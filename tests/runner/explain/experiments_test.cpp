#include <random>

#include "ptx_tools/ir/opcodes.hpp"
#include "runner/explain/remedies.hpp"
#include "tests/support/program.hpp"
#include "tests/support/samples.hpp"

namespace twinkern::test {
namespace {

/// A comment `//: OPCODE...` gives a line its instructions, and every other line has a move.
ProfiledCase annotated_side(Language language, const std::string& text,
                            const Strings& options = {}) {
  CaseRun original;
  original.spec.language = language;
  original.device = sample_card(name_of(language));
  original.device.architecture = 90;
  original.plan.program = {"k", {{language, text}}};
  original.result.build = {"", options};
  original.result.kernels.emplace_back().name = "k";
  original.compiled_case.emplace().kernels["k"] = {
      .threads = 256, .block = {16, 16, 1}, .local_bytes = {1024, 64}};
  ProfiledCase side{original, {original.plan, language}};
  std::uint64_t number = 0;
  for (const std::string& line : split(text, '\n')) {
    const source::Place place{original.plan.program.file_name(language), ++number};
    const std::size_t mark = line.find("//: ");
    if (line.ends_with("// unused")) continue;
    for (const std::string& opcode :
         split(mark == std::string::npos ? "mov.u32" : line.substr(mark + 4), ' '))
      side.ptx["k"].push_back(
          {opcode, opcode, place, number, ptx::describe_opcode(opcode).group, 1});
  }
  return side;
}

std::vector<KindChange> changes_of_kind(const std::string& kind, const ProfiledCase& own,
                                        const ProfiledCase& other) {
  std::vector<KindChange> changes =
      proposals_for(experiments::SideCode(own), experiments::SideCode(other));
  std::erase_if(changes, [&](const KindChange& each) { return each.kind->name != kind; });
  return changes;
}

const ProfiledCase& plain_side() {
  static const ProfiledCase side =
      annotated_side(Language::cuda, "__global__ void k() { //: add.f32\n}");
  return side;
}

/// Gives the source after each variant of the kind.
Strings edited_by(const std::string& kind, Language language, const std::string& text) {
  const ProfiledCase own = annotated_side(language, text);
  Strings texts;
  for (const KindChange& each : changes_of_kind(kind, own, plain_side())) {
    source::Edits edits;
    for (const experiments::Site& site : each.change.sites)
      edits.insert(edits.end(), site.edits.begin(), site.edits.end());
    texts.push_back(own.sources.program_with(edits, ""));
  }
  return texts;
}

/// Gives the body of a kernel after the kind's first variant.
std::string body_after(const std::string& kind, Language language, const std::string& body,
                       const std::string& opcodes = "mov.u32") {
  const std::string head = "void k() {\n";
  const std::string tail = " //: " + opcodes + "\n}";
  const Strings texts = edited_by(kind, language, head + body + tail);
  return texts.empty() ? ""
                       : texts[0].substr(head.size(), texts[0].size() - head.size() - tail.size());
}

constexpr Language in_cuda = Language::cuda;
constexpr Language in_opencl = Language::opencl;

TEST(ExperimentEdits, EachSharedArrayIsAlignedAndNothingElse) {
  EXPECT_EQ(
      body_after("alignment", in_opencl, "local float a[4][N], s, b[2];"),
      "local float a[4][N] __attribute__((aligned(16))), s, b[2] __attribute__((aligned(16)));");
  EXPECT_EQ(body_after("alignment", in_cuda, "__shared__ int a[3];"),
            "__shared__ int a[3] __align__(16);");
  EXPECT_EQ(body_after("alignment", in_opencl, "__local float* p = &a[1]; /* __local int b[2]; */"),
            "");
  EXPECT_EQ(body_after("alignment", in_cuda, "extern __shared__ int a[];"), "");
}

TEST(ExperimentEdits, DivisionTakesTheWholeDividendAndOnlyTheDivisor) {
  for (const auto& [before, after] : std::vector<std::pair<std::string, std::string>>{
           {"v = c + a * p->x[i / 2] / -f(b, 2).y * d;",
            "v = c + native_divide(a * p->x[i / 2], -f(b, 2).y) * d;"},
           {"v = a / b / (float)n;", "v = native_divide(native_divide(a, b), (float)n);"},
           {"if (c) *y = (a + b) / (c + d);", "if (c) *y = native_divide((a + b), (c + d));"},
           {"return 1 / a;", "return native_divide(1, a);"},
           {"y[i++] /= a + b;", "y[i++] *= native_divide(1.0f, a + b);"}})
    EXPECT_EQ(body_after("division", in_opencl, before, "div.rn.f32"), after);
  EXPECT_EQ(body_after("division", in_cuda, "v = a / b;", "div.s32"), "");
}

TEST(ExperimentEdits, OnlyTheLiteralsBehindF64InstructionsGetASuffix) {
  const Strings texts = edited_by("precision", in_cuda,
                                  "#define HALF (1 / TWO)\n#define TWO 2.\n#define OTHER 3.0\n"
                                  "void k() {\n  float t = 80.0;\n  v = HALF * 1e-3 + 0x1e + "
                                  "1.5f\n    + M_PI; //: fma.rn.f64\n}");
  ASSERT_EQ(texts.size(), 2U);
  EXPECT_EQ(texts[0],
            "#define HALF (1 / TWO)\n#define TWO 2.f\n#define OTHER 3.0\n"
            "void k() {\n  float t = 80.0;\n  v = HALF * 1e-3f + 0x1e + 1.5f\n    + (float)M_PI; "
            "//: fma.rn.f64\n}");
}

TEST(ExperimentEdits, F64OnBothSidesIsNoDifference) {
  const ProfiledCase side = annotated_side(in_cuda, "void k() { v *= 2.0; //: mul.f64\n}");
  EXPECT_THAT(changes_of_kind("precision", side, side), testing::IsEmpty());
  EXPECT_THAT(changes_of_kind("precision", side, plain_side()), Not(testing::IsEmpty()));
}

TEST(ExperimentEdits, AFunctionOfF32IsApproximatedThoughItsReductionHasF64) {
  EXPECT_EQ(body_after("transcendental", in_cuda, "v = sinf(x) + s.exp(2);", "fma.rn.f32 mul.f64"),
            "v = __sinf(x) + s.exp(2);");
  EXPECT_EQ(body_after("transcendental", in_opencl, "v = pow(x, y);", "fma.rn.f32"),
            "v = native_powr(x, y);");
  EXPECT_EQ(body_after("transcendental", in_opencl, "v = exp(x);", "add.f32 fma.rn.f64"), "");
  EXPECT_EQ(body_after("square-root", in_opencl, "v = m * 1.0f / sqrt(d);", "sqrt.rn.f32"),
            "v = m * rsqrt(d);");
}

TEST(ExperimentEdits, ContractionUndoesIntrinsicsWithTheirPrecedence) {
  EXPECT_EQ(body_after("contraction", in_cuda, "v = __fadd_rn(__fmul_rn(a + 1, b), c);"),
            "v = ((((a + 1) * (b))) + (c));");
}

TEST(ExperimentEdits, IndicesAreNarrowedButNotTheDataOrTheArguments) {
  EXPECT_EQ(
      edited_by("index-width", in_opencl,
                "void k(global long* p, const ulong n) { unsigned long long i = get_global_id(0);\n"
                "global long* q = p + sizeof(long) * get_local_id(1); }")
          .at(0),
      "void k(global long* p, const ulong n_wide) {\n  int n = (int)n_wide; int i = "
      "get_global_id(0);\n"
      "global long* q = p + sizeof(long) * (int)get_local_id(1); }");
}

TEST(ExperimentEdits, ArgumentsGetRestrictOrBecomeArrays) {
  const std::string kernel =
      "kernel void k(global const float *x, __local int * a, constant int* c, local float4 "
      "*restrict b) {}";
  EXPECT_THAT(
      edited_by("restrict", in_opencl, kernel).at(0),
      HasSubstr(
          "*restrict x, __local int * restrict a, constant int* c, local float4 *restrict b)"));
  EXPECT_THAT(edited_by("constant-arguments", in_opencl, kernel).at(0),
              HasSubstr(", __global const int* c,"));
  EXPECT_THAT(edited_by("local-arguments", in_opencl, kernel).at(0),
              testing::EndsWith("a_unused, constant int* c, local float4 *restrict b_unused) {\n"
                                "  __local int a[1024 / sizeof(int)] __attribute__((aligned(16))); "
                                "/* the size that was tried */\n"
                                "  __local float4 b[64 / sizeof(float4)] "
                                "__attribute__((aligned(16))); /* the size that was tried */}"));
}

TEST(ExperimentEdits, PragmasGoBeforeLoopsOfEveryShape) {
  const Strings texts = edited_by("unrolling", in_cuda,
                                  "void k() {\n  #pragma unroll 1\n  for (;;) if (a) do { x(); } "
                                  "while (b);\n  while (c) y();\n}\n"
                                  "void idle() { for (;;); } // unused");
  ASSERT_EQ(texts.size(), 4U);
  EXPECT_THAT(texts[0], HasSubstr("{\n  \n  for"));
  EXPECT_EQ(texts[2],
            "void k() {\n  #pragma unroll 1\n  for (;;) if (a) \n#pragma unroll 8\ndo { x(); } "
            "while (b);\n"
            "  #pragma unroll 8\n  while (c) y();\n}\nvoid idle() { for (;;); } // unused");
}

TEST(ExperimentEdits, APrivateArrayLosesVolatileAndItsLoopsAreUnrolled) {
  EXPECT_EQ(body_after("local-memory", in_cuda,
                       "volatile float a[4];\nfor (;;) x();\nfor (;;) a[j] = 0;", "st.local.f32"),
            "float a[4];\nfor (;;) x();\n#pragma unroll\nfor (;;) a[j] = 0;");
}

TEST(ExperimentEdits, ABlockIsDeclaredCorrectedOrDropped) {
  EXPECT_THAT(
      edited_by("declared-block", in_opencl, "kernel void k() {}"),
      testing::ElementsAre("kernel __attribute__((reqd_work_group_size(16, 16, 1))) void k() {}"));
  EXPECT_THAT(
      edited_by("declared-block", in_cuda, "namespace n { void __launch_bounds__(1024) k() {} }"),
      testing::ElementsAre("namespace n { void __launch_bounds__(256) k() {} }",
                           "namespace n { void  k() {} }"));
  EXPECT_THAT(edited_by("registers", in_cuda, "void __launch_bounds__(f(1, 2), 8) k() {}"),
              testing::ElementsAre("void __launch_bounds__(f(1, 2)) k() {}"));
}

TEST(ExperimentEdits, OptionsAreMatchedOnlyWhereTheSidesDiffer) {
  const std::string text = "void k() { //: mul.rn.f32 rsqrt.approx.f32\n}";
  const ProfiledCase fast = annotated_side(in_opencl, text, {"-cl-fast-relaxed-math"});
  const ProfiledCase strict = annotated_side(in_cuda, text, {"--fmad", "false"});
  EXPECT_EQ(changes_of_kind("fast-math", strict, fast).at(0).change.alteration.added_options,
            Strings{"--use_fast_math"});
  EXPECT_THAT(changes_of_kind("fast-math", fast, strict), testing::IsEmpty());
  EXPECT_THAT(changes_of_kind("fast-math", strict, strict), testing::IsEmpty());
  const KindChange fused = changes_of_kind("contraction", strict, fast).at(0);
  EXPECT_FALSE(fused.change.is_mechanical());
  EXPECT_EQ(describe_change(fused, "cuda").lines, std::vector<std::uint64_t>{1});
  EXPECT_EQ(changes_of_kind("denormals", fast, strict).at(0).change.advice,
            "Compile with -cl-denorms-are-zero.");
}

TEST(ExperimentEdits, AnEditOfAFileThatBothSidesCompileIsNoPatch) {
  const ProfiledCase own = annotated_side(in_opencl, "void k(global int* x) {}");
  EXPECT_TRUE(changes_of_kind("restrict", own, plain_side()).at(0).change.is_mechanical());
  EXPECT_FALSE(changes_of_kind("restrict", own, own).at(0).change.is_mechanical());
}

TEST(ExperimentEdits, NoTextMakesAKindReadOutsideItsFile) {
  const Strings pieces{"void k(",
                       ")",
                       "{",
                       "}",
                       "(",
                       "[",
                       "]",
                       ";",
                       ",",
                       "/",
                       "/=",
                       "for",
                       "do",
                       "while",
                       "\n#define A ",
                       "\n#pragma unroll 2\n",
                       "__local",
                       "long",
                       "2.0",
                       "sqrt",
                       "__fmul_rn",
                       "__launch_bounds__",
                       "*",
                       "A",
                       "\"",
                       "/*",
                       "typedef",
                       "\\",
                       " //: div.rn.f32 fma.rn.f64 sqrt.rn.f32 ld.local.f32\n"};
  std::mt19937 generator(7);
  std::size_t edited = 0;
  for (int trial = 0; trial < 1500; ++trial) {
    std::string text = trial % 2 == 0 ? "void k(local int* a) {" : "";
    for (std::size_t i = generator() % 30; i > 0; --i)
      text += pieces[generator() % pieces.size()] + ' ';
    const ProfiledCase own =
        annotated_side(trial % 4 < 2 ? in_cuda : in_opencl, text + (trial % 2 == 0 ? "\n}" : ""));
    for (const KindChange& each :
         proposals_for(experiments::SideCode(own), experiments::SideCode(plain_side()))) {
      for (const experiments::Site& site : each.change.sites) {
        for (const source::Edit& edit : site.edits) {
          ASSERT_TRUE(edit.begin <= edit.end && edit.end <= own.sources.files().at(0).text.size())
              << each.kind->name << ": " << text;
          ++edited;
        }
      }
    }
  }
  EXPECT_GT(edited, 1000U);
}

}  // namespace
}  // namespace twinkern::test
