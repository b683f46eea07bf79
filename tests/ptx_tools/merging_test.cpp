#include "ptx_tools/rewrite/merging.hpp"

#include <gmock/gmock.h>

#include "ptx_tools/analysis/signature.hpp"
#include "ptx_tools/parse/parser.hpp"

namespace twinkern::test {
namespace {

/// Gives a module with a table, a function and two kernels, of which one has the given name.
ptx::Module module_to_merge(const std::string& target, const std::string& kernel, int first) {
  return ptx::parse(".version 8.0\n.target " + target + "\n.address_size 64\n" +
                    ".const .align 4 .u32 table[1] = {" + std::to_string(first) + "};\n" +
                    ".func helper()\n{\nret;\n}\n.visible .entry unused()\n{\nret;\n}\n" +
                    ".visible .entry " + kernel + "()\n{\n.loc 1 2 3\ncall helper;\nret;\n}\n" +
                    ".file 1 \"" + kernel + ".cu\"\n");
}

TEST(MergedModules, HaveTheChosenKernelsAndOneCopyOfWhatTheyShare) {
  const ptx::Module a = module_to_merge("sm_75", "one", 1);
  const ptx::Module b = module_to_merge("sm_90", "other", 1);
  const ptx::Module merged =
      ptx::parse(ptx::merge_kernels({&a, &b}, {"one", "other"}).value_or(""));
  EXPECT_EQ(merged.target, "sm_90");
  EXPECT_NE(ptx::find_entry(merged, "one"), nullptr);
  EXPECT_NE(ptx::find_entry(merged, "other"), nullptr);
  EXPECT_EQ(merged.functions.size(), 3U);
  EXPECT_EQ(merged.text.find("table"), merged.text.rfind("table"));
  EXPECT_EQ(merged.text.find(".loc"), merged.text.rfind(".loc"));
  EXPECT_THAT(merged.files, testing::ElementsAre(testing::Pair(1, "one.cu")));
}

TEST(MergedModules, AreRefusedWhereOneNameMeansTwoThings) {
  const ptx::Module a = module_to_merge("sm_90", "one", 1);
  const ptx::Module b = module_to_merge("sm_90", "other", 2);
  EXPECT_FALSE(ptx::merge_kernels({&a, &b}, {"one", "other"}));
}

}  // namespace
}  // namespace twinkern::test
