#include "runner/explain/explanation_text.hpp"

#include <gmock/gmock.h>

#include "ptx_tools/parse/names.hpp"
#include "report/run/parts.hpp"
#include "tests/support/samples.hpp"

namespace twinkern::test {
namespace {

/// Returns a case whose functions executed these numbers of float32 instructions. The first
/// function is its kernel.
CaseResult having_executed(const std::string& api,
                           const std::vector<std::pair<std::string, std::uint64_t>>& functions) {
  CaseResult result = sample_case(api, "matched", 18, 1);
  result.kernels[0].name = functions[0].first;
  Execution& execution = result.execution.emplace();
  for (const auto& [name, count] : functions) {
    for (Work* work : {&execution.total, &execution.functions[name]}) {
      work->instructions += count;
      work->classes["float32"] += count;
    }
  }
  return result;
}

std::string words_on(const CaseResult& cuda, const CaseResult& opencl) {
  Explanation explanation;
  explanation.kernels = {{.name = cuda.kernels[0].name, .b_name = opencl.kernels[0].name}};
  return join(put_into_words(explanation, cuda, opencl), " ");
}

const std::string mangled_scale = "_ZN2ns5scaleIfEEvPT_";

TEST(ExplanationText, AKernelsExcessIsTakenAgainstItsTwinWhateverItsSymbol) {
  const CaseResult cuda = having_executed("cuda", {{mangled_scale, 900}});
  EXPECT_EQ(words_on(cuda, having_executed("opencl", {{"scale_cl", 700}})),
            "CUDA executes more PTX instructions, 900 against 700; its largest excess is float32 "
            "in ns::scale<float>, 900 against 700. The PTX instructions differ in "
            "ns::scale<float>.");
  EXPECT_THAT(words_on(cuda, having_executed("opencl", {{"scale_cl", 950}})),
              testing::HasSubstr("float32 in ns::scale<float>, 950 against 900"));
}

TEST(ExplanationText, AFunctionThatOneSideInlinesIsNoExcess) {
  const CaseResult cuda = having_executed("cuda", {{mangled_scale, 100}, {"_Z1ff", 800}});
  const CaseResult opencl = having_executed("opencl", {{"scale_cl", 700}});
  EXPECT_THAT(words_on(cuda, opencl), testing::HasSubstr("excess is float32, 900 against 700."));
  Strings rows;
  for (const std::vector<Cell>& row : execution_table({&cuda, &opencl}).rows)
    rows.push_back(join({row[0].text, row[1].text, row[2].text}, "|"));
  EXPECT_THAT(rows, testing::IsSupersetOf(
                        {"instructions in ns::scale<float>|100|700", "instructions in f|800|"}));
}

TEST(ExplanationText, MessagesGetTheNamesOfTheSource) {
  EXPECT_EQ(ptx::with_source_names("12: _Z1kPf reads _Z1kPf_param_0, not _Zip or x_Z1kPf."),
            "12: k reads k_param_0, not _Zip or x_Z1kPf.");
}

}  // namespace
}  // namespace twinkern::test
