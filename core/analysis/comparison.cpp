#include "core/analysis/comparison.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "core/timing/placements.hpp"
#include "core/util/group_by.hpp"

namespace twinkern {
namespace {

bool on_host(const CaseResult& result) { return api_under(result.api) == host_api; }

Params without(Params params, const std::function<bool(const std::string&)>& is_left_out) {
  std::erase_if(params, [&](const auto& param) { return is_left_out(param.first); });
  return params;
}

bool is_edited(const CaseResult& result) {
  const auto label = result.params.find("ptx");
  return label != result.params.end() && format_value(label->second) != unedited_label;
}

std::optional<CodeSimilarity> ptx_similarity(const CaseResult& a, const CaseResult& b) {
  if (a.kernels.empty() || b.kernels.empty()) return std::nullopt;
  const KernelRecord& x = a.kernels[0];
  const KernelRecord& y = b.kernels[0];
  if (!x.ptx_hash || !y.ptx_hash) return std::nullopt;
  // The hash is of the whole module, of which two variants may launch different kernels.
  if (x.ptx_hash != y.ptx_hash || names_in(a.kernels) != names_in(b.kernels))
    return CodeSimilarity::different;
  return x.target == y.target ? CodeSimilarity::identical : CodeSimilarity::other_target;
}

std::optional<CodeSimilarity> sass_similarity(const CaseResult& a, const CaseResult& b) {
  const auto hashes = [](const CaseResult& result) {
    Strings all;
    for (const KernelRecord& kernel : result.kernels) {
      if (!kernel.sass) return Strings();
      all.push_back(kernel.sass->architecture + kernel.sass->hash);
    }
    return all;
  };
  if (hashes(a).empty() || hashes(b).empty()) return std::nullopt;
  const std::optional<SassRecord>& in_a = a.kernels[0].sass;
  const std::optional<SassRecord>& in_b = b.kernels[0].sass;
  if (in_a && in_b && !in_a->is_comparable_with(*in_b)) return std::nullopt;
  return hashes(a) == hashes(b) ? CodeSimilarity::identical : CodeSimilarity::different;
}

Comparison compare(const CaseResult& a, const CaseResult& b) {
  if (!a.time || !b.time || !a.device || !b.device) {
    throw std::logic_error("a case without a time is being compared");
  }
  const Timing& ta = *a.time;
  const Timing& tb = *b.time;
  const bool paired = ta.timing_group == tb.timing_group &&
                      ta.samples_s.size() == tb.samples_s.size() &&
                      ta.placements_s.size() == tb.placements_s.size();
  const Estimate ratio =
      paired ? timing_ratio(ta, tb)
             : Estimate{ta.median_s / tb.median_s, ta.low_s / tb.high_s, ta.high_s / tb.low_s};
  auto reason = why_not_comparable(*a.device, *b.device);
  if (!reason && ta.timer != tb.timer) reason = "the timers differ";
  if (!reason && !paired) reason = "they were not sampled in the same rounds";
  const Verdict verdict = reason ? Verdict::not_comparable : judge(ratio);
  return {a.id,
          b.id,
          ratio.median,
          ratio.low,
          ratio.high,
          verdict,
          reason,
          ptx_similarity(a, b),
          sass_similarity(a, b)};
}

void add_baseline_pairs(const std::vector<const CaseResult*>& group,
                        std::vector<IndexPair>& pairs) {
  for (std::size_t a = 0; a < group.size(); ++a) {
    const auto is_alike = [&](const CaseResult* b) {
      return b->contender == group[a]->contender && b->variant == group[a]->variant;
    };
    if (on_host(*group[a]) || *std::ranges::find_if(group, is_alike) != group[a]) continue;
    for (std::size_t b = 0; b < group.size(); ++b) {
      // A baseline on a device is compared only with the baselines on the host.
      if (is_baseline(group[a]->api) ? on_host(*group[b]) : is_baseline(group[b]->api))
        pairs.emplace_back(a, b);
    }
  }
}

std::vector<IndexPair> pairs_of_today(const std::vector<const CaseResult*>& group) {
  std::vector<IndexPair> pairs;
  for (std::size_t a = 0; a < group.size(); ++a) {
    for (std::size_t b = 0; b < group.size(); ++b) {
      if (contender_precedes(*group[a], *group[b]) && are_twins(*group[a], *group[b]))
        pairs.emplace_back(a, b);
    }
  }
  for (std::size_t a = 0; a < group.size(); ++a) {
    const CaseResult& own = *group[a];
    const auto first = [&](const auto& fits) -> std::size_t {
      return std::ranges::find_if(group, [&](const CaseResult* b) { return fits(*b); }) -
             group.begin();
    };
    const std::size_t of_contender =
        first([&](const CaseResult& b) { return b.contender == own.contender; });
    std::size_t setting = first([&](const CaseResult& b) { return is_edit_of(own, b); });
    if (setting == group.size())
      setting = first([&](const CaseResult& b) {
        return b.contender == own.contender && b.variant == own.variant;
      });
    if (of_contender != a) pairs.emplace_back(a, of_contender);
    if (setting != a && setting != of_contender) pairs.emplace_back(a, setting);
  }
  add_baseline_pairs(group, pairs);
  return pairs;
}

}  // namespace

bool are_twins(const CaseResult& a, const CaseResult& b) {
  if (!a.earlier_of.empty() || !b.earlier_of.empty())
    return a.earlier_of == b.id || b.earlier_of == a.id;
  return a.contender != b.contender && a.group == b.group && a.variant == b.variant &&
         without(a.params, is_compile_label) == without(b.params, is_compile_label);
}

std::string twin_key(const CaseResult& result) {
  std::string key = result.group + '\n' + result.variant;
  for (const auto& [name, value] : result.params) {
    if (!is_compile_label(name)) key += fmt::format("\n{}={}", name, format_value(value));
  }
  return key;
}

bool is_edit_of(const CaseResult& edited, const CaseResult& original) {
  const auto is_file = [](const std::string& name) { return name == "ptx"; };
  return is_edited(edited) && !is_edited(original) && edited.group == original.group &&
         edited.contender == original.contender && edited.variant == original.variant &&
         without(edited.params, is_file) == without(original.params, is_file);
}

std::vector<IndexPair> comparison_pairs(const std::vector<const CaseResult*>& group) {
  std::vector<const CaseResult*> today;
  std::vector<std::size_t> places;
  for (std::size_t i = 0; i < group.size(); ++i) {
    if (!group[i]->earlier_of.empty()) continue;
    today.push_back(group[i]);
    places.push_back(i);
  }
  std::vector<IndexPair> pairs;
  for (const auto& [a, b] : pairs_of_today(today)) pairs.emplace_back(places[a], places[b]);
  for (std::size_t b = 0; b < group.size(); ++b) {
    if (group[b]->earlier_of.empty()) continue;
    const auto now = std::ranges::find(group, group[b]->earlier_of, &CaseResult::id);
    if (now != group.end()) pairs.emplace_back(now - group.begin(), b);
  }
  return pairs;
}

bool is_gpu_against_host(const CaseResult& a, const CaseResult& b) {
  const auto on_gpu = [](const CaseResult& each) {
    return each.device && each.device->kind == DeviceKind::gpu;
  };
  return (on_gpu(a) && on_host(b)) || (on_gpu(b) && on_host(a));
}

std::optional<std::string> why_not_comparable(const DeviceInfo& a, const DeviceInfo& b) {
  if (a.kind == DeviceKind::emulated || b.kind == DeviceKind::emulated) {
    return "an emulator's times say nothing about a device";
  }
  if (a.api == host_api || b.api == host_api)
    return "a baseline on the host is timed apart from the others";
  if (!same_hardware(a, b))
    return a.api == b.api ? "they ran on different devices"
                          : "the two APIs ran on different devices";
  return std::nullopt;
}

std::vector<Comparison> compare_cases(const std::vector<CaseResult>& cases) {
  std::vector<const CaseResult*> timed;
  for (const CaseResult& result : cases) {
    if (result.status == Status::ok) timed.push_back(&result);
  }
  std::vector<Comparison> comparisons;
  for (const auto& group : group_by(timed, &CaseResult::group)) {
    for (const auto& [a, b] : comparison_pairs(group)) {
      comparisons.push_back(compare(*group[a], *group[b]));
    }
  }
  return comparisons;
}

}  // namespace twinkern
