#include "report/html/families.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <unordered_set>

#include "core/analysis/comparison.hpp"
#include "report/run/cells.hpp"

namespace twinkern::html {
namespace {

Pair pair_of(const CaseResult* a, const CaseResult* b, const ResultIndex& index) {
  Pair pair{{a, b}};
  const CaseResult& first = pair.any();
  const CaseResult& second = b != nullptr ? *b : first;
  const bool is_within = a != nullptr && b != nullptr && a->api == b->api;
  if (is_within) pair.labels["API"] = api_title(a->api);
  for (const CaseResult* side : {&first, &second}) {
    for (const auto& [name, value] : side->params) {
      if (is_condition(name) || pair.labels.contains(name)) continue;
      const std::string x = label_of(first, name);
      const std::string y = label_of(second, name);
      pair.labels[name] = x == y || y.empty() ? x : (x.empty() ? y : join({x, y}, " / "));
    }
  }
  if (a == nullptr || b == nullptr || !a->time || !b->time || !a->device || !b->device) return pair;
  const Comparison* comparison = index.between(*a, *b);
  if (comparison != nullptr) pair.likeness = {comparison->ptx, comparison->sass};
  if (comparison == nullptr) {
    pair.no_verdict = "they were not compared";
  } else if (comparison->verdict == Verdict::not_comparable) {
    pair.no_verdict = comparison->reason.value_or("the results give no reason");
  } else if (const auto reason = why_not_comparable(*a->device, *b->device)) {
    pair.no_verdict = *reason;
  } else {
    pair.comparison = comparison;
  }
  return pair;
}

/// Equal for twins.
std::string twin_key(const CaseResult& result) {
  std::string key = result.group;
  for (const auto& [name, value] : result.params) {
    if (!is_compile_label(name)) key += '\n' + format_value(value);
  }
  return key;
}

/// For each case, those in another API with which it was compared.
using Twins = std::unordered_map<const CaseResult*, Cases>;

Twins compared_twins(const ResultIndex& index) {
  Twins twins;
  for (const Comparison& each : index.results().comparisons) {
    const CaseResult& a = index.find(each.a);
    const CaseResult& b = index.find(each.b);
    if (a.api != b.api) twins[&a].push_back(&b);
  }
  return twins;
}

/// A row for each comparison. A case in none, such as a failed one, stands by its first twin.
void add_twins(Family& family, const std::array<Cases, 2>& sides, Twins& twins,
               const ResultIndex& index) {
  const auto first_of = [&](int side) { return sides[side].empty() ? nullptr : sides[side][0]; };
  const std::unordered_set<const CaseResult*> seconds(sides[1].begin(), sides[1].end());
  std::unordered_set<const CaseResult*> shown;
  for (const CaseResult* a : sides[0]) {
    Cases& others = twins[a];
    std::erase_if(others, [&](const CaseResult* b) { return !seconds.contains(b); });
    if (others.empty()) others.push_back(first_of(1));
    for (const CaseResult* b : others) family.pairs.push_back(pair_of(a, b, index));
    shown.insert(others.begin(), others.end());
  }
  for (const CaseResult* b : sides[1]) {
    if (!shown.contains(b)) family.pairs.push_back(pair_of(first_of(0), b, index));
  }
}

void add_between_apis(std::vector<Family>& families, const ResultIndex& index) {
  std::unordered_set<std::string> crossed;
  for (const Explanation& each : index.results().explanations)
    crossed.insert({each.a_under_b, each.b_under_a});
  Cases cases = index.cases();
  std::erase_if(cases, [&](const CaseResult* result) {
    return crossed.contains(result->id) || is_baseline(result->api);
  });
  const auto key = [](const CaseResult& result) { return title_with(result, {}); };
  Twins twins = compared_twins(index);
  for (const Cases& members : group_by(cases, key)) {
    const Strings apis = apis_of(members);
    Family& family = families.emplace_back(
        Family{title_with(*members[0], {}),
               true,
               {api_title(apis[0]), apis.size() > 1 ? api_title(apis[1]) : ""}});
    for (const Cases& alike : group_by(members, twin_key)) {
      std::array<Cases, 2> sides;
      for (const CaseResult* each : alike) sides.at(each->api == apis[0] ? 0 : 1).push_back(each);
      add_twins(family, sides, twins, index);
    }
  }
}

void add_within_apis(std::vector<Family>& families, const ResultIndex& index) {
  std::vector<Pair> pairs;
  for (const CaseResult* result : index.cases()) {
    const Comparison* first = index.against_setting(*result);
    if (first == nullptr) first = index.against_first(*result);
    if (first != nullptr) pairs.push_back(pair_of(result, &index.find(first->b), index));
  }
  const auto title = [](const Pair& pair) {
    const auto& [a, b] = pair.sides;
    return a->variant == b->variant ? title_with(*a, {}) + ": settings against the first"
                                    : fmt::format("{} {} against {}, {}", a->workload, a->variant,
                                                  b->variant, conditions_of(*a));
  };
  for (std::vector<Pair>& members : group_by(std::move(pairs), title)) {
    const auto [a, b] = members[0].sides;
    Family& family =
        families.emplace_back(Family{title(members[0]), false, {a->variant, b->variant}});
    if (a->variant == b->variant) family.names = {"the setting", "the first"};
    family.pairs = std::move(members);
  }
}

}  // namespace

std::string Family::describe(const Pair& pair, const Strings& left_out) const {
  Strings parts;
  for (const std::string& name : varying) {
    if (contains(left_out, name) || !pair.labels.contains(name)) continue;
    parts.push_back((name == "API" ? "" : name + ' ') + pair.labels.at(name));
  }
  return join(parts, ", ");
}

Cases Family::cases() const {
  Cases all;
  std::unordered_set<const CaseResult*> seen{nullptr};
  for (const Pair& pair : pairs) {
    for (const CaseResult* side : pair.sides) {
      if (seen.insert(side).second) all.push_back(side);
    }
  }
  return all;
}

void sort_labels(Family& family) {
  std::map<std::string, std::set<std::string>> values;
  for (const Pair& pair : family.pairs) {
    for (const auto& [name, value] : pair.labels) values[name].insert(value);
  }
  family.axis.clear();
  family.varying.clear();
  family.fixed.clear();
  std::size_t most = 1;
  for (auto& [name, taken] : values) {
    std::set<double> numbers;
    bool are_numbers = true;
    for (const Pair& pair : family.pairs) {
      if (!pair.labels.contains(name)) taken.emplace();
      const auto number = number_of(pair.any(), name);
      are_numbers = are_numbers && number;
      numbers.insert(number.value_or(0));
    }
    std::size_t weight = numbers.size();
    if (weight > 1 && name == "size") weight = SIZE_MAX - 1;
    if (weight > 1 && name == "ranks") weight = SIZE_MAX;
    if (are_numbers && weight > most) {
      most = weight;
      family.axis = name;
    }
    if (taken.size() > 1) {
      family.varying.push_back(name);
    } else {
      family.fixed.push_back((name == "API" ? "" : name + ' ') + *taken.begin());
    }
  }
  std::ranges::stable_partition(family.varying,
                                [&](const std::string& name) { return name == family.axis; });
}

std::vector<Family> families_of(const ResultIndex& index) {
  std::vector<Family> families;
  add_between_apis(families, index);
  add_within_apis(families, index);
  for (Family& family : families) sort_labels(family);
  return families;
}

std::optional<double> number_of(const CaseResult& result, const std::string& parameter) {
  const auto found = result.params.find(parameter);
  if (found == result.params.end() || !std::holds_alternative<std::int64_t>(found->second))
    return std::nullopt;
  return static_cast<double>(std::get<std::int64_t>(found->second));
}

}  // namespace twinkern::html
