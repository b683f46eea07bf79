#include "core/verify/mixed_precision.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/analysis/comparison.hpp"
#include "core/util/group_by.hpp"

namespace twinkern {
namespace {

/// Gives the types of the case's arithmetic, the narrowest first, or none where it has no PTX.
Strings precisions_of(const CaseResult& result) {
  const Strings arithmetic{"add", "sub", "mul",  "fma",   "mad", "div", "rcp",
                           "ex2", "lg2", "sqrt", "rsqrt", "sin", "cos", "tanh"};
  std::map<std::string, std::int64_t> counts;
  const auto add = [&](const std::map<std::string, std::uint64_t>& opcodes) {
    for (const auto& [opcode, count] : opcodes) {
      const Strings parts = split(opcode, '.');
      if (contains(arithmetic, parts[0]))
        counts[replace_all(parts.back(), "x2", "")] += static_cast<std::int64_t>(count);
      // NVIDIA's sinf and cosf reduce a huge argument by one such conversion and one f64 product.
      if (opcode == "cvt.rn.f64.s64") counts["f64"] -= static_cast<std::int64_t>(count);
    }
  };
  for (const KernelRecord& kernel : result.kernels) {
    add(kernel.opcodes);
    add(kernel.called_opcodes);
  }
  Strings types;
  for (const char* type : {"bf16", "f16", "f32", "f64"}) {
    if (counts[type] > 0) types.emplace_back(type);
  }
  // Functions of f64 take their first guesses in f32, so f32 arithmetic beside f64 says nothing.
  if (contains(types, "f64")) std::erase(types, "f32");
  return types;
}

std::optional<std::string> describe_precisions(const CaseResult& a, const CaseResult& b) {
  const Strings ours = precisions_of(a);
  const Strings theirs = precisions_of(b);
  if (ours.empty() || theirs.empty() || ours == theirs) return std::nullopt;
  return fmt::format(
      "{} of {} use different precisions, so the times are not like for like: {}'s PTX has {} "
      "arithmetic, and {}'s has {}.{}",
      a.contender_place > 0 ? "Two contenders" : "The sides", a.workload, contender_title(a),
      join(ours, " and "), contender_title(b), join(theirs, " and "),
      contains(ours, "f64") == contains(theirs, "f64")
          ? ""
          : " One constant without its f, such as 0.5, can cause that.");
}

}  // namespace

Strings mixed_precisions(const Results& results) {
  std::vector<const CaseResult*> cases;
  for (const CaseResult& result : results.cases) {
    if (result.pair && !result.params.contains("code")) cases.push_back(&result);
  }
  Strings sentences;
  for (const auto& group : group_by(cases, &CaseResult::group)) {
    for (const CaseResult* a : group) {
      for (const CaseResult* b : group) {
        if (!contender_precedes(*a, *b) || !are_twins(*a, *b)) continue;
        if (const auto sentence = describe_precisions(*a, *b)) add_unique(sentences, *sentence);
      }
    }
  }
  return sentences;
}

}  // namespace twinkern
