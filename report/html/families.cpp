#include "report/html/families.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "core/analysis/comparison.hpp"
#include "report/run/cells.hpp"
#include "report/run/twin_sets.hpp"

namespace twinkern::html {
namespace {

using Names = std::array<std::string, 2>;

std::map<std::string, std::string> row_labels(const CaseResult& first, const CaseResult& second) {
  std::map<std::string, std::string> labels;
  for (const CaseResult* side : {&first, &second}) {
    for (const auto& [name, value] : side->params) {
      if (is_condition(name)) continue;
      const std::string x = label_of(first, name);
      const std::string y = label_of(second, name);
      labels[name] = x == y || y.empty() ? x : (x.empty() ? y : join({x, y}, " / "));
    }
  }
  return labels;
}

void add_comparison(Pair& pair, const ResultIndex& index) {
  const auto [a, b] = pair.sides;
  if (a == nullptr || b == nullptr || !a->time || !b->time || !a->device || !b->device) return;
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
}

Outcome status_outcome(Status status, const std::string& subject = "") {
  return {subject + name_of(status), status == Status::failed ? "failed" : "none"};
}

Outcome outcome_of(const Pair& pair) {
  for (const Status status : {Status::failed, Status::skipped}) {
    const auto has_it = [&](const CaseResult* side) {
      return side != nullptr && side->status == status;
    };
    const auto count = std::ranges::count_if(pair.sides, has_it);
    if (count > 0)
      return status_outcome(status,
                            count == 1 ? pair.names[has_it(pair.sides[0]) ? 0 : 1] + ' ' : "");
  }
  if (pair.sides[0] == nullptr || pair.sides[1] == nullptr)
    return {contender_title(pair.any()) + " only", "none"};
  if (pair.comparison == nullptr) return {"not comparable", "none"};
  return {name_of(pair.comparison->verdict), name_of(pair.comparison->verdict)};
}

Pair pair_of(const CaseResult* a, const CaseResult* b, const Names& names,
             const ResultIndex& index) {
  Pair pair{{a, b}, names};
  pair.labels = row_labels(pair.any(), b != nullptr ? *b : pair.any());
  add_comparison(pair, index);
  pair.outcome = outcome_of(pair);
  return pair;
}

/// Neither of two peers is the subject of the row, so its outcome names the faster one.
Pair pair_of_peers(const CaseResult* a, const CaseResult* b, const Names& names,
                   const ResultIndex& index, const ContenderMarks& marks) {
  Pair pair = pair_of(a, b, names, index);
  if (pair.comparison != nullptr && verdict_tone(pair.comparison->verdict) == Tone::notable) {
    const std::string& faster = names[pair.comparison->verdict == Verdict::faster ? 0 : 1];
    pair.outcome = {faster + " faster", tone_class(marks(faster))};
  }
  return pair;
}

/// Adds a row for each comparison. A case in none, such as a failed one, stands by its first twin.
void add_twins(Family& family, const std::array<Cases, 2>& sides, const ResultIndex& index,
               const ContenderMarks& marks) {
  const auto first_of = [&](int side) { return sides[side].empty() ? nullptr : sides[side][0]; };
  const auto add = [&](const CaseResult* a, const CaseResult* b) {
    family.pairs.push_back(pair_of_peers(a, b, family.names, index, marks));
  };
  std::unordered_set<const CaseResult*> shown;
  for (const CaseResult* a : sides[0]) {
    Cases others = sides[1];
    std::erase_if(others, [&](const CaseResult* b) { return index.between(*a, *b) == nullptr; });
    if (others.empty()) others.push_back(first_of(1));
    for (const CaseResult* b : others) add(a, b);
    shown.insert(others.begin(), others.end());
  }
  for (const CaseResult* b : sides[1]) {
    if (!shown.contains(b)) add(first_of(0), b);
  }
}

Family side_by_side(const Cases& cases, const ResultIndex& index, const ContenderMarks& marks) {
  const Cases contenders = one_of_each_contender(cases);
  Family family{title_with(*cases[0], {}),
                FamilyKind::side_by_side,
                {contender_title(*contenders[0]),
                 contenders.size() > 1 ? contender_title(*contenders[1]) : ""}};
  for (const Cases& twins : group_by(cases, twin_key)) {
    std::array<Cases, 2> sides;
    for (const CaseResult* each : twins)
      sides.at(each->contender == contenders[0]->contender ? 0 : 1).push_back(each);
    add_twins(family, sides, index, marks);
  }
  return family;
}

Pair reference_row(const Twin& twin, const std::string& noun, const ResultIndex& index) {
  const CaseResult& result = *twin.result;
  const Names names{contender_title(result),
                    twin.against != nullptr ? contender_title(*twin.against) : ""};
  Pair pair = pair_of(&result, twin.against, names, index);
  pair.labels = row_labels(result, result);
  pair.labels[noun] = names[0];
  pair.is_fastest = twin.is_fastest;
  if (result.status != Status::ok) {
    pair.outcome = status_outcome(result.status);
  } else if (twin.against == nullptr) {
    pair.outcome = {twin.role(), "none"};
  } else if (pair.comparison != nullptr) {
    const Verdict verdict = pair.comparison->verdict;
    const char* link = verdict == Verdict::same ? " as " : " than ";
    pair.outcome.words += verdict == Verdict::unclear ? " against " : link;
    pair.outcome.words += twin.against_name.empty() ? names[1] : twin.against_name;
  }
  return pair;
}

/// Adds every two twins that no row against the reference has, so that any two open as a diff.
void add_other_pairs(Family& family, const std::vector<Twin>& set, const ResultIndex& index,
                     const ContenderMarks& marks) {
  for (auto earlier = set.begin(); earlier != set.end(); ++earlier) {
    for (auto later = earlier + 1; later != set.end(); ++later) {
      const CaseResult* a = later->result;
      const CaseResult* b = earlier->result;
      if (a->contender == b->contender || later->against == b || earlier->against == a) continue;
      const Names names{contender_title(*a), contender_title(*b)};
      Pair& pair = family.pairs.emplace_back(pair_of_peers(a, b, names, index, marks));
      pair.labels[contender_noun({a})] = names[0] + " / " + names[1];
    }
  }
}

void add_against_reference(std::vector<Family>& families, const Cases& cases,
                           const ResultIndex& index, const ContenderMarks& marks) {
  const std::string noun = contender_noun(cases);
  const std::string title = title_with(*cases[0], {});
  Family main{title,
              FamilyKind::against_reference,
              {"the " + noun, contender_title(*one_of_each_contender(cases)[0])}};
  Family others{title, FamilyKind::other_pairs, {"the first", "the second"}};
  std::size_t problem = 0;
  for (const std::vector<Twin>& set : twin_sets(cases, index)) {
    for (const Twin& twin : set)
      main.pairs.emplace_back(reference_row(twin, noun, index)).problem = problem;
    ++problem;
    add_other_pairs(others, set, index, marks);
  }
  families.push_back(std::move(main));
  if (!others.pairs.empty()) families.push_back(std::move(others));
}

void add_within_contenders(std::vector<Family>& families, const ResultIndex& index) {
  std::vector<Pair> pairs;
  for (const CaseResult* result : index.cases()) {
    const Comparison* comparison = index.against_setting(*result);
    if (comparison == nullptr) comparison = index.against_first(*result);
    if (comparison == nullptr) continue;
    const CaseResult& first = index.find(comparison->b);
    const Names names = result->variant == first.variant ? Names{"the setting", "the first"}
                                                         : Names{result->variant, first.variant};
    Pair& pair = pairs.emplace_back(pair_of(result, &first, names, index));
    pair.labels[contender_noun({result})] = contender_title(*result);
  }
  const auto title = [](const Pair& pair) {
    const auto& [a, b] = pair.sides;
    return a->variant == b->variant ? title_with(*a, {}) + ": settings against the first"
                                    : fmt::format("{} {} against {}, {}", a->workload, a->variant,
                                                  b->variant, conditions_of(*a));
  };
  for (std::vector<Pair>& members : group_by(std::move(pairs), title)) {
    families.push_back({title(members[0]), FamilyKind::within_contender, members[0].names});
    families.back().pairs = std::move(members);
  }
}

}  // namespace

std::vector<Family> families_of(const ResultIndex& index, const ContenderMarks& marks) {
  std::vector<Family> families;
  const auto key = [](const CaseResult& result) { return title_with(result, {}); };
  for (const Cases& cases : group_by(index.contender_cases(), key)) {
    if (index.uses_reference(*cases[0])) {
      add_against_reference(families, cases, index, marks);
    } else {
      families.push_back(side_by_side(cases, index, marks));
    }
  }
  add_within_contenders(families, index);
  for (Family& family : families) sort_labels(family);
  return families;
}

}  // namespace twinkern::html
