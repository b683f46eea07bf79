#include "backends/driver_cache.hpp"
#include "runner/profile/line_tables.hpp"
#include "runner/profile/nsight_report.hpp"
#include "tests/support/program.hpp"
#include "tests/support/samples.hpp"

namespace twinkern::test {
namespace {

TEST(SourcePages, ALaunchThatIsShownTwiceCountsOnce) {
  const std::vector<SampledKernel> kernels =
      read_source_page(read_file("tests/data/h200/profile/source-page.csv"));
  ASSERT_EQ(kernels.size(), 1U);
  EXPECT_EQ(kernels[0].name, "sgemm_tiles");
  const SampledInstruction& load = kernels[0].instructions.at(0);
  EXPECT_EQ(load.opcode, "LDG.E");
  EXPECT_EQ(load.counts.samples, 3913U);
  EXPECT_EQ(load.counts.global_sectors, 8388608U);
  std::uint64_t stalls = 0;
  for (const auto& [reason, samples] : load.counts.stalls) stalls += samples;
  EXPECT_EQ(stalls, load.counts.samples);
  EXPECT_EQ(kernels[0].instructions.at(1).counts.shared_wavefronts, 2097152U);
}

TEST(SourcePages, TwoSidesWithOneNameAndAddressStayApart) {
  const std::string page = read_file("tests/data/h200/profile/source-page.csv");
  EXPECT_EQ(read_source_page(page + replace_all(page, "3913", "77")).size(), 2U);
}

TEST(SourcePages, MissingPermissionSaysHowToGetIt) {
  EXPECT_THAT(why_no_counters("==ERROR== ERR_NVGPUCTRPERM - The user does not have permission"),
              HasSubstr("NVreg_RestrictProfilingToAdminUsers=0"));
  EXPECT_EQ(why_no_counters("==PROF== x\n==ERROR== LibraryNotLoaded\n"),
            "Nsight Compute failed: LibraryNotLoaded");
}

TEST(LineTables, CodeFromACompilersHeaderGoesToTheLineThatCalledIt) {
  const source::Sources sources(
      {{.name = "k", .sources = {{Language::cuda, ""}}, .path = "src/k.cu"}}, Language::cuda);
  const auto lines_in = [](const LineTable& table) {
    std::vector<std::uint64_t> lines;
    for (const PlacedInstruction& each : table.at("k")) lines.push_back(each.place.line);
    return lines;
  };
  EXPECT_THAT(lines_in(ptx_line_table(R"(.version 8.0
.target sm_90
.entry k() {
  .reg .f32 %f;
  mov.f32 %f, 0f00000000;
  .loc 1 7 3
  .loc 2 40 1, function_name a, inlined_at 1 7 3
  .loc 2 90 1, function_name b, inlined_at 2 40 1
  neg.f32 %f, %f;
  .loc 1 9 3
  abs.f32 %f, %f;
  .loc 2 90 1, function_name b, inlined_at 1 11 3
  neg.f32 %f, %f;
  .loc 1 0 0
  ret;
}
.file 1 "/home/a/src/k.cu"
.file 2 "/cuda/math.h"
)",
                                      {"k"}, sources)),
              testing::ElementsAre(0, 7, 9, 11, 11));
  EXPECT_THAT(lines_in(sass_line_table(R"(  .section .text.k,"ax",@progbits
  //## File "/cuda/math.h", line 90 inlined at "src/k.cu", line 3
  //## File "src/k.cu", line 3 inlined at "src/k.cu", line 7
  /*0000*/ @P0 FADD R0, R0, R1 ; /* 0x00 */
     /* 0x00 */
  /*0010*/ FMUL R0, R0, R1 ;
  //## File "src/k.cu", line 9
  /*0020*/ EXIT ;
  .section .nv.info,""
  /*0000*/ .byte 0x04
)",
                                       sources)),
              testing::ElementsAre(3, 3, 9));
}

using DriverCache = InFolder;

TEST_F(DriverCache, OnlyAWholeEntryForTheSameTextAndOptionsIsTaken) {
  const auto write_entry = [&](const std::string& name, const std::string& ptx,
                               const std::string& cubin, std::size_t lost = 0) {
    const std::string key = "Jul  7 2026HOST64sm_90" + ptx + std::string(1, '\0') + " -pic=false";
    const std::array<std::uint64_t, 3> sizes{key.size(), cubin.size() + lost, 0};
    write_file(path(name),
               std::string("A\0\0\0", 4) +
                   std::string(reinterpret_cast<const char*>(sizes.data()), sizeof sizes) + key +
                   cubin);
  };
  Code code{".entry k() {}", true, "", {}};
  const std::string plain = ptx_for_driver(code, sample_card("cuda"));
  code.max_registers = 32;
  const std::string limited = ptx_for_driver(code, sample_card("cuda"));
  write_entry("c/1/a", plain, "\177ELF plain");
  write_entry("c/2/cut", limited, "\177ELF", 9);
  write_entry("c/2/text", limited, "no cubin");
  write_file(path("c/index"), "");
  EXPECT_EQ(find_driver_cubin(plain, path("c")), "\177ELF plain");
  EXPECT_EQ(find_driver_cubin(limited, path("c")), std::nullopt);
  EXPECT_EQ(find_driver_cubin(plain, path("absent")), std::nullopt);
  write_entry("c/3/b", plain, "\177ELF other");
  EXPECT_EQ(find_driver_cubin(plain, path("c")), std::nullopt);
}

}  // namespace
}  // namespace twinkern::test
