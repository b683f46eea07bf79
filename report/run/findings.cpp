#include "report/run/findings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/analysis/comparison.hpp"
#include "core/verify/missing_comparisons.hpp"

namespace twinkern {
namespace {

std::string value_of(const CaseResult& result, const std::string& key) {
  if (key == "api") return result.api;
  if (key == "contender") return result.contender;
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

/// Gives the compared cases that the finding is about, turned so that its `a` comes first.
std::vector<Pair> pairs_of(const Finding& finding, const ResultIndex& index) {
  std::vector<Pair> pairs;
  for (const Comparison& comparison : index.results().comparisons) {
    const CaseResult& a = index.find(comparison.a);
    const CaseResult& b = index.find(comparison.b);
    if (!selects(finding.where, a) || !selects(finding.where, b)) continue;
    if (selects(finding.a, a) && selects(finding.b, b)) {
      pairs.push_back({&a, &b, comparison.verdict, comparison.ratio});
    } else if (selects(finding.a, b) && selects(finding.b, a)) {
      const Comparison turned = reversed(comparison);
      pairs.push_back({&b, &a, turned.verdict, turned.ratio});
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

Ruling rule_on_range(const Finding& finding, const std::vector<double>& figures) {
  if (finding.range.size() != 2) return {Standing::not_tested, "it has no range"};
  if (figures.empty()) return {Standing::not_tested, "this run has no comparable cases for it"};
  const std::size_t within = std::ranges::count_if(
      figures, [&](double each) { return each >= finding.range[0] && each <= finding.range[1]; });
  const Standing standing = standing_of(within, figures.size() - within, 0);
  const std::string range = fmt::format("{:g} to {:g}", finding.range[0], finding.range[1]);
  const auto [least, most] = std::ranges::minmax(figures);
  if (figures.size() == 1) return {standing, fmt::format("{:.3f}, against {}", least, range)};
  return {standing, fmt::format("{:.3f} to {:.3f}, with {} of {} in {}", least, most, within,
                                figures.size(), range)};
}

Ruling rule_on_ratios(const Finding& finding, const ResultIndex& index) {
  std::vector<double> ratios;
  for (const Pair& pair : pairs_of(finding, index)) {
    if (pair.verdict == Verdict::not_comparable && !is_gpu_against_host(*pair.a, *pair.b)) continue;
    ratios.push_back(finding.test == FindingTest::gap ? std::max(pair.ratio, 1 / pair.ratio)
                                                      : pair.ratio);
  }
  return rule_on_range(finding, ratios);
}

/// Gives the cases among `where` that were timed on a GPU. Findings on rates and observations are
/// about GPUs, of which another device says nothing.
Cases measured_cases(const Finding& finding, const ResultIndex& index) {
  Cases cases = index.cases();
  std::erase_if(cases, [&](const CaseResult* each) {
    return !selects(finding.where, *each) || !each->time || !each->device ||
           each->device->kind != DeviceKind::gpu;
  });
  return cases;
}

/// Groups the cases that differ in these keys alone.
std::vector<Cases> alike_but_for(const Cases& cases, const Strings& keys) {
  // A contender has one API, so cases that may differ in either may differ in the other too.
  const bool crosses_contenders = contains(keys, "api") || contains(keys, "contender");
  return group_by(cases, [&](const CaseResult& result) {
    Params all = result.params;
    all.insert({{"variant", result.variant}, {"workload", result.workload}});
    if (!crosses_contenders) all["contender"] = result.contender;
    // A contender's own compile settings would otherwise keep it from meeting any other.
    if (crosses_contenders && result.contender_place > 0)
      std::erase_if(all, [](const auto& param) { return is_compile_label(param.first); });
    Strings words;
    for (const auto& [name, value] : all) {
      if (!contains(keys, name)) words.insert(words.end(), {name, format_value(value)});
    }
    return join(words, "\n");
  });
}

Ruling rule_on_rates(const Finding& finding, const ResultIndex& index) {
  Strings keys;
  for (const Selector& selector : {finding.a, finding.b}) {
    for (const auto& [key, values] : selector) keys.push_back(key);
  }
  std::vector<double> ratios;
  for (const Cases& alike : alike_but_for(measured_cases(finding, index), keys)) {
    for (const CaseResult* a : alike) {
      for (const CaseResult* b : alike) {
        if (a != b && selects(finding.a, *a) && selects(finding.b, *b) && rate_of(*b) > 0)
          ratios.push_back(rate_of(*a).value_or(0) / rate_of(*b).value_or(1));
      }
    }
  }
  return rule_on_range(finding, ratios);
}

Ruling rule_on_spread(const Finding& finding, const ResultIndex& index) {
  std::vector<double> spreads;
  for (const Cases& alike : alike_but_for(measured_cases(finding, index), {"size"})) {
    std::vector<double> rates;
    for (const CaseResult* result : alike) rates.push_back(rate_of(*result).value_or(0));
    const auto [worst, best] = std::ranges::minmax(rates);
    if (rates.size() > 1 && worst > 0) spreads.push_back(best / worst);
  }
  return rule_on_range(finding, spreads);
}

Ruling rule_on_observations(const Finding& finding, const ResultIndex& index) {
  std::vector<double> figures;
  Strings seen;
  std::size_t in_favour = 0;
  for (const CaseResult* result : measured_cases(finding, index)) {
    const auto found = result->observations.find(finding.observation);
    if (found == result->observations.end()) continue;
    const std::string text = format_value(found->second);
    figures.push_back(std::strtod(text.c_str(), nullptr));
    add_unique(seen, fmt::format("{} in {}", text, contender_title(*result)));
    in_favour += contains(finding.values, text) ? 1 : 0;
  }
  if (figures.empty()) return {Standing::not_tested, "this run observed no such thing on a GPU"};
  const Standing standing = finding.values.empty()
                                ? rule_on_range(finding, figures).standing
                                : standing_of(in_favour, figures.size() - in_favour, 0);
  return {standing, join(seen, "; ")};
}

Ruling rule_on_answers(const Finding& finding, const ResultIndex& index) {
  Cases verified;
  std::size_t wrong = 0;
  for (const CaseResult* result : index.cases()) {
    const bool has_failed = result->status == Status::failed;
    if (!selects(finding.where, *result) || (!result->verification && !has_failed)) continue;
    verified.push_back(result);
    wrong += has_failed || !result->verification->passed() ? 1 : 0;
  }
  for (const MissingComparison& missing : missing_comparisons(index.results().cases)) {
    if (wrong == 0 && missing.result->status == Status::ok &&
        selects(finding.where, *missing.result))
      return {Standing::not_tested, missing.result->id + " is not verified"};
  }
  if (one_of_each_contender(verified).size() < 2) {
    return {Standing::not_tested, contender_noun(index.cases()) == "API"
                                      ? "it needs checked cases in both APIs"
                                      : "it needs verified cases of two contenders"};
  }
  return {
      wrong == 0 ? Standing::holds : Standing::does_not_hold,
      fmt::format("{} of {} cases match one reference", verified.size() - wrong, verified.size())};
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

/// A mistyped key or value selects nothing, and the user needs to learn which one it is.
std::optional<std::string> unmatched_selection(const Finding& finding, const ResultIndex& index) {
  for (const Selector* selector : {&finding.where, &finding.a, &finding.b}) {
    for (const auto& entry : *selector) {
      const auto matches = [&](const CaseResult* each) { return selects({entry}, *each); };
      if (std::ranges::none_of(index.cases(), matches))
        return fmt::format("no case of this run has {} = {}", entry.first,
                           join(entry.second, " or "));
    }
  }
  return std::nullopt;
}

}  // namespace

Ruling rule_on(const Finding& finding, const ResultIndex& index) {
  if (const auto reason = unmatched_selection(finding, index))
    return {Standing::not_tested, *reason};
  if (finding.test == FindingTest::verified) return rule_on_answers(finding, index);
  if (finding.test == FindingTest::fewer_instructions) return rule_on_instructions(finding, index);
  if (finding.test == FindingTest::ratio || finding.test == FindingTest::gap)
    return rule_on_ratios(finding, index);
  if (finding.test == FindingTest::rate) return rule_on_rates(finding, index);
  if (finding.test == FindingTest::spread) return rule_on_spread(finding, index);
  if (finding.test == FindingTest::observed) return rule_on_observations(finding, index);
  return rule_on_speed(finding, index);
}

}  // namespace twinkern
