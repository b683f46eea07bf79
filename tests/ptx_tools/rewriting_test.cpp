#include "ptx_tools/analysis/canonical.hpp"
#include "ptx_tools/rewrite/crossing.hpp"
#include "runner/compile/instruction_counter.hpp"
#include "runner/compile/ptxas_selection.hpp"
#include "tests/support/ptx.hpp"

namespace twinkern::test {
namespace {

using ptx::ArgumentKind;
using testing::HasSubstr;

const std::string opencl_header =
    ".version 8.0\n.target sm_90, texmode_independent\n.address_size 64\n";
const ptx::CallArgument buffer{ArgumentKind::buffer};

std::string fault_of(const std::string& entry, const std::vector<ptx::CallArgument>& arguments,
                     const std::string& header = ptx_header) {
  return ptx::signature_fault(ptx::parse(header + entry + "{ ret; }"), {"k", {16, 2, 1}, arguments})
      .value_or("none");
}

TEST(Signatures, EveryKindOfMismatchIsNamedWithItsLine) {
  const ptx::CallArgument word{ArgumentKind::value, 4};
  const ptx::CallArgument shared{ArgumentKind::shared, 64};
  EXPECT_EQ(fault_of(".entry k (.param .b64 a, .param .f32 b)", {buffer, shared, word}), "none");
  EXPECT_EQ(fault_of(".entry k(.param .align 8 .b8 s[24])", {{ArgumentKind::value, 24}}), "none");
  EXPECT_EQ(fault_of(".entry other()", {}), "1: there is no kernel k");
  EXPECT_EQ(fault_of(".entry k(.param .u64 a)", {buffer, word}),
            "4: k takes 1 arguments, and is given 2");
  EXPECT_THAT(fault_of(".entry k(\n.param .u32 a)", {buffer}),
              HasSubstr("5: argument 1 of k is declared as .param .u32 a"));
  EXPECT_THAT(fault_of(".entry k(.param .f64 a)", {buffer}), HasSubstr("64-bit address"));
  EXPECT_THAT(fault_of(".entry k(.param .u64 a)", {word}), HasSubstr("a value of 4 bytes"));
  EXPECT_THAT(fault_of(".entry k(.param .u64 .ptr .global a)", {{ArgumentKind::value, 8}}),
              HasSubstr("argument 1"));
  EXPECT_EQ(fault_of(".entry k(.param .u64 .ptr .shared .align 4 a)", {shared}, opencl_header),
            "none");
  EXPECT_THAT(fault_of(".entry k(.param .u64 .ptr .shared a)", {buffer}, opencl_header),
              HasSubstr("argument 1"));
  EXPECT_THAT(fault_of(".entry k(.param .u64 .ptr .global a)", {shared}, opencl_header),
              HasSubstr("shared memory"));
  EXPECT_EQ(fault_of(".entry k() .maxntid 32", {}), "none");
  EXPECT_THAT(fault_of(".entry k() .maxntid 16", {}), HasSubstr(".maxntid 16, 1, 1"));
  EXPECT_THAT(fault_of(".entry k() .reqntid 32", {}), HasSubstr("blocks of 16, 2, 1"));
}

TEST(Crossing, ToOpenClMarksOnlyBuffersAndKeepsEveryLine) {
  const std::string text =
      ptx_header + ".entry k(.param .u64 a,\n.param .u64 n,\n.param .u64 .ptr .align 1 b) { ret; }";
  const ptx::Call call{
      "k", {}, {buffer, {ArgumentKind::value, 8}, buffer, {ArgumentKind::shared, 4}}};
  EXPECT_EQ(ptx::cross_to_opencl(ptx::parse(text), {call}).text,
            ptx_header +
                ".entry k(.param .u64 .ptr .global .align 1 a,\n.param .u64 n,\n.param .u64 .ptr "
                ".global .align 1 b, "
                ".param .u64 .ptr .shared .align 128 tk_dynamic_shared0) { ret; }");
}

TEST(Crossing, ToCudaChangesOnlyTheBuiltInsThatCudaLacks) {
  const auto crossed = [](const std::string& body) {
    return ptx::cross_to_cuda(ptx::parse(opencl_header + kernel(body)), {{"k"}}).text;
  };
  EXPECT_EQ(crossed("mov.b32 %r1, %envreg4;"), opencl_header + kernel("mov.b32 %r1, %envreg4;"));
  EXPECT_EQ(
      crossed("mov.b32 %r1, %envreg1; mov.b32 %r2, %envreg8; mov.b32 %r3, %envreg9;"),
      opencl_header + kernel("mov.b32 %r1, %envreg4; mov.b32 %r2, %nctaid.z; mov.b32 %r3, 3;"));
}

TEST(Crossing, ToCudaNoKernelKeepsAPointerToSharedOrConstantMemory) {
  const std::string text =
      ptx::cross_to_cuda(
          ptx::parse(opencl_header + ".entry unused(.param .u64 .ptr .const .align 4 c) { ret; }\n"
                                     ".entry k(.param .u64 .ptr .shared .align 4 s) { .reg .b64 a; "
                                     "ld.param.u64 a, [s]; ret; }"),
          {{"k"}})
          .text;
  EXPECT_THAT(text, testing::Not(HasSubstr(".ptr")));
  EXPECT_THAT(text, HasSubstr("mov.u64 %tk_base7, tk_dynamic_shared;  add.s64 a, a, %tk_base7;"));
}

TEST(Crossing, WhatCannotCrossSaysWhy) {
  for (const auto& [text, why] : std::map<std::string, std::string>{
           {".entry k(.param .u64 .ptr .const .align 4 c) { ret; }", "c is a __constant argument"},
           {kernel("mov.b32 %r1, %envreg17;"), "line 5 reads %envreg17"},
           {".func vprintf();" + kernel(""), "it calls vprintf"},
           {".entry k(.param .u64 .ptr .shared s) { .reg .b64 a; mov.u64 a, s; }",
            "otherwise than by loading it"}}) {
    const ptx::Module module = ptx::parse(opencl_header + text);
    EXPECT_THAT([&] { ptx::cross_to_cuda(module, {{"k"}}); },
                testing::ThrowsMessage<ptx::CannotCross>(HasSubstr(why)));
  }
}

TEST(Counters, BlocksAndGuardsAreCountedApart) {
  const ptx::Instrumented counted = ptx::add_counters(
      ptx::parse(module_of("mov.u32 %r1, 0;\nagain:\nfma.rn.f64 %fd1, %fd1, %fd1, %fd1;\n@%p2 "
                           "st.global.v2.f32 [%rd1], {%f1, %f2};\n"
                           "neg.f64 %fd1, %fd1;\n@%p1 bra again;\nret;")));
  ASSERT_EQ(counted.counters, 4U);
  EXPECT_THAT(counted.text, HasSubstr("\nagain:\n red.global.add.u64 [tk_counters+8], 1; fma"));
  EXPECT_THAT(counted.text, HasSubstr("\n@%p2 red.global.add.u64 [tk_counters+16], 1; @%p2 st"));
  const Execution execution = tally(counted, {10, 70, 3, 10});
  EXPECT_EQ(execution.total.instructions, 10 + 4 * 70 + 10U);
  EXPECT_EQ(execution.total.operations.at("float64"), 140U);
  EXPECT_EQ(execution.total.classes.at("store.global"), 70U);
  EXPECT_EQ(execution.total.bytes.at("store.global"), 24U);
  EXPECT_EQ(execution.hottest.at(0).first_line, 7U);
  EXPECT_EQ(execution.hottest.at(0).last_line, 10U);
}

TEST(Counters, TheTunedStencilsOfBothCompilersAssembleWithThemAndCrossed) {
  std::vector<PtxasChoice> routes;
  try {  // The stored PTX is too new for CUDA 12's ptxas.
    routes = ptxas_choices("sm_90", true, {});
    assemble_ptx(".version 9.0\n.target sm_90\n.address_size 64\n.entry k() { ret; }", routes, {});
  } catch (const std::runtime_error& missing) {
    GTEST_SKIP() << missing.what();
  }
  int files = 0;
  for (const Path& file : std::filesystem::directory_iterator("tests/data/h100/stencils")) {
    const std::string name = file.filename();
    const std::string workload = name.substr(0, name.find('-'));
    const ptx::Module module = ptx::parse(read_file(file));
    const auto cross =
        name.find("-opencl.") == std::string::npos ? ptx::cross_to_opencl : ptx::cross_to_cuda;
    const std::vector<ptx::Call> calls{{workload + "_step", {32, 8, 1}, {buffer, buffer}}};
    EXPECT_NO_THROW(assemble_ptx(ptx::add_counters(module).text, routes, {})) << name;
    EXPECT_NO_THROW(assemble_ptx(cross(module, calls).text, routes, {})) << name;
    ++files;
  }
  EXPECT_EQ(files, 4);
}

TEST(CanonicalForm, PassesOverNamesAndTheTargetAlone) {
  const std::string text = sample_ptx("cuda_compute_70");
  const auto form = [](const std::string& each) { return ptx::canonical_form(ptx::parse(each)); };
  EXPECT_EQ(form(text), form(sample_ptx("cuda_compute_60")));
  EXPECT_EQ(form(text), form(replace_all(text, "%fd", "%double")));
  EXPECT_NE(form(text), form(replaced(text, "sub.f64", "add.f64")));
  const std::string loads = "ld.param.u64 %rd1, [x]; ld.param.u64 %rd2, [y];";
  EXPECT_NE(form(module_of(loads + "st.u64 [%rd1], %rd2;")),
            form(module_of(loads + "st.u64 [%rd2], %rd1;")));
  EXPECT_NE(form(module_of("ld.param.u64 %rd1, [x];")), form(module_of("ld.param.u64 %rd1, [y];")));
}

}  // namespace
}  // namespace twinkern::test
