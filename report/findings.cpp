#include "report/findings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/comparison.hpp"

namespace twinkern {
namespace {

std::string value_of(const CaseResult& result, const std::string& key) {
  if (key == "api") return result.api;
  if (key == "variant") return result.variant;
  if (key == "workload") return result.workload;
  if (key == "timer" && !result.params.contains(key)) return name_of(Timer::automatic);
  return param_of(result, key);
}

bool selects(const Selector& selector, const CaseResult& result) {
  return std::ranges::all_of(selector, [&](const auto& entry) {
    return contains(entry.second, value_of(result, entry.first));
  });
}

struct Pair {
  const CaseResult* a;
  const CaseResult* b;
  Verdict verdict;
  double ratio;
};

Verdict reversed(Verdict verdict) {
  if (verdict == Verdict::faster) return Verdict::slower;
  return verdict == Verdict::slower ? Verdict::faster : verdict;
}

/// The compared cases that the finding is about, turned so that its `a` comes first.
std::vector<Pair> pairs_of(const Finding& finding, const ResultIndex& index) {
  std::vector<Pair> pairs;
  for (const Comparison& comparison : index.results().comparisons) {
    const CaseResult& a = index.find(comparison.a);
    const CaseResult& b = index.find(comparison.b);
    if (!selects(finding.where, a) || !selects(finding.where, b)) continue;
    if (selects(finding.a, a) && selects(finding.b, b)) {
      pairs.push_back({&a, &b, comparison.verdict, comparison.ratio});
    } else if (selects(finding.a, b) && selects(finding.b, a)) {
      pairs.push_back({&b, &a, reversed(comparison.verdict), 1 / comparison.ratio});
    }
  }
  return pairs;
}

Standing standing_of(std::size_t in_favour, std::size_t against, std::size_t open) {
  if (in_favour == 0) return against > open ? Standing::does_not_hold : Standing::undecided;
  return against + open == 0 ? Standing::holds : Standing::in_part;
}

Ruling rule_on_speed(const Finding& finding, const ResultIndex& index) {
  std::map<Verdict, std::size_t> count;
  for (const Pair& pair : pairs_of(finding, index)) {
    if (pair.verdict != Verdict::not_comparable) ++count[pair.verdict];
  }
  if (count.empty()) return {Standing::not_tested, "this run has no comparable cases for it"};
  Strings tally;
  for (const auto& [verdict, n] : count) tally.push_back(fmt::format("{} {}", n, name_of(verdict)));
  const std::size_t others = count[Verdict::slower] + count[Verdict::same];
  const std::size_t open = count[Verdict::unclear];
  if (finding.test == FindingTest::faster) {
    return {standing_of(count[Verdict::faster], others, open), join(tally, ", ")};
  }
  if (others > 0) return {Standing::holds, join(tally, ", ")};
  return {open > 0 ? Standing::undecided : Standing::does_not_hold, join(tally, ", ")};
}

Ruling rule_on_ratios(const Finding& finding, const ResultIndex& index) {
  if (finding.range.size() != 2) return {Standing::not_tested, "it has no range"};
  std::vector<double> ratios;
  for (const Pair& pair : pairs_of(finding, index)) {
    if (pair.verdict == Verdict::not_comparable && !is_gpu_against_host(*pair.a, *pair.b)) continue;
    ratios.push_back(finding.test == FindingTest::gap ? std::max(pair.ratio, 1 / pair.ratio)
                                                      : pair.ratio);
  }
  if (ratios.empty()) return {Standing::not_tested, "this run has no comparable cases for it"};
  const std::size_t within = std::ranges::count_if(
      ratios, [&](double ratio) { return ratio >= finding.range[0] && ratio <= finding.range[1]; });
  return {standing_of(within, ratios.size() - within, 0),
          fmt::format("{} of {} lie in {:g} to {:g}; measured {:.3f} to {:.3f}", within,
                      ratios.size(), finding.range[0], finding.range[1], std::ranges::min(ratios),
                      std::ranges::max(ratios))};
}

Ruling rule_on_answers(const Finding& finding, const ResultIndex& index) {
  Cases checked;
  std::size_t wrong = 0;
  for (const CaseResult* result : index.cases()) {
    if (!selects(finding.where, *result) || !result->check) continue;
    checked.push_back(result);
    wrong += result->check->passed() ? 0 : 1;
  }
  if (apis_of(checked).size() < 2)
    return {Standing::not_tested, "it needs checked cases in both APIs"};
  return {
      wrong == 0 ? Standing::holds : Standing::does_not_hold,
      fmt::format("{} of {} cases match one reference", checked.size() - wrong, checked.size())};
}

std::optional<std::uint64_t> executed_instructions(const CaseResult& result,
                                                   const Finding& finding) {
  const auto kernel = std::ranges::find(result.kernels, finding.kernel, &KernelRecord::name);
  if (kernel == result.kernels.end() || !kernel->executed || !kernel->instructions) return {};
  if (finding.opcodes.empty()) return kernel->instructions;
  std::uint64_t total = 0;
  for (const auto& [opcode, count] : kernel->opcodes) {
    const std::string dotted = opcode + '.';
    const auto begins = [&](const std::string& prefix) { return dotted.starts_with(prefix + '.'); };
    if (std::ranges::any_of(finding.opcodes, begins)) total += count;
  }
  return total;
}

Ruling rule_on_instructions(const Finding& finding, const ResultIndex& index) {
  std::size_t fewer = 0;
  std::size_t others = 0;
  Strings counts;
  for (const Pair& pair : pairs_of(finding, index)) {
    const auto a = executed_instructions(*pair.a, finding);
    const auto b = executed_instructions(*pair.b, finding);
    if (!a || !b) continue;
    ++(*a < *b ? fewer : others);
    add_unique(counts, fmt::format("{} against {}", *a, *b));
  }
  if (counts.empty()) return {Standing::not_tested, "this run executed no such PTX"};
  return {standing_of(fewer, others, 0), join(counts, ", ")};
}

}  // namespace

Ruling rule_on(const Finding& finding, const ResultIndex& index) {
  if (finding.test == FindingTest::verified) return rule_on_answers(finding, index);
  if (finding.test == FindingTest::fewer_instructions) return rule_on_instructions(finding, index);
  if (finding.test == FindingTest::ratio || finding.test == FindingTest::gap)
    return rule_on_ratios(finding, index);
  return rule_on_speed(finding, index);
}

}  // namespace twinkern
