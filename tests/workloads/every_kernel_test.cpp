#include <gtest/gtest.h>

#include <regex>
#include <set>

#include "core/util/embedded.hpp"
#include "runner/plan/cases.hpp"
#include "runner/plan/study.hpp"
#include "workloads/catalogue.hpp"

namespace twinkern::test {
namespace {

TEST(EveryKernel, IsInTheSanitizersStudy) {
  const Catalogue catalogue = builtin_catalogue();
  // scripts/check-gpu runs the halo kernels and the instruments separately. `name` is not a kernel
  // but a macro's parameter, which the pattern below also matches.
  std::set<std::string> reached{"halo_pack", "halo_unpack", "name"};
  const Study study = load_study("tests/data/every-kernel.toml", false);
  for (const CaseSpec& spec : expand_cases(study.requests, catalogue, {})) {
    try {
      const Plan plan = find_workload(catalogue, spec.workload).plan(spec.setup_on_any_card());
      reached.insert(plan.program.kernels.begin(), plan.program.kernels.end());
    } catch (const Unsupported&) {
      continue;  // Plain ELL cannot hold the study's uneven matrix.
    }
  }
  std::size_t found = 0;
  const std::regex kernel(R"(__global__ void (__launch_bounds__\([^)]*\)[\s\\]*)?(\w+)\()");
  for (const auto& [path, text] : embedded_files()) {
    if (!path.starts_with("kernels_cuda/") || path.ends_with("instruments.cu")) continue;
    for (std::cregex_iterator match(text.data(), text.data() + text.size(), kernel), end;
         match != end; ++match, ++found)
      EXPECT_TRUE(reached.contains(match->str(2))) << match->str(2) << " of " << path;
  }
  EXPECT_GT(found, 40U);
}

}  // namespace
}  // namespace twinkern::test
