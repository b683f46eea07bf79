#include "report/run/twin_sets.hpp"

#include <algorithm>

#include "core/analysis/comparison.hpp"

namespace twinkern {
namespace {

/// Gives the timed cases of the first contender that has any.
Cases reference_cases(const Cases& twins) {
  Cases timed;
  for (const CaseResult* each : twins) {
    if (each->time && (timed.empty() || each->contender == timed[0]->contender))
      timed.push_back(each);
  }
  return timed;
}

/// A case is set against the reference that was compiled as it was, or else against the first.
const CaseResult* reference_for(const CaseResult& result, const Cases& references) {
  const auto alike =
      std::ranges::find(references, compile_labels_of(result),
                        [](const CaseResult* each) { return compile_labels_of(*each); });
  return alike == references.end() ? references[0] : *alike;
}

bool beats_all(const CaseResult& result, const Cases& twins, const ResultIndex& index) {
  bool beats_any = false;
  for (const CaseResult* other : twins) {
    if (other == &result || !other->time) continue;
    const Comparison* comparison = index.between(result, *other);
    if (comparison == nullptr || comparison->verdict != Verdict::faster || !result.device ||
        !other->device || why_not_comparable(*result.device, *other->device))
      return false;
    beats_any = true;
  }
  return beats_any;
}

std::string name_with_settings(const CaseResult& result) {
  const Strings labels = compile_labels_of(result);
  return contender_title(result) + ", " + (labels.empty() ? "default" : join(labels, ", "));
}

std::vector<Twin> twin_set(Cases twins, const std::string& reference, const ResultIndex& index) {
  std::ranges::stable_sort(
      twins, [](const CaseResult* a, const CaseResult* b) { return contender_precedes(*a, *b); });
  Cases references = reference_cases(twins);
  if (references.empty()) references = {twins[0]};
  const std::string& used = references[0]->contender;
  const bool has_settings = std::ranges::count(twins, used, &CaseResult::contender) > 1;
  std::vector<Twin> set;
  for (const CaseResult* result : twins) {
    Twin& twin = set.emplace_back(Twin{.result = result,
                                       .has_stand_in = used != reference,
                                       .is_fastest = beats_all(*result, twins, index)});
    if (result->contender == used) continue;
    twin.against = reference_for(*result, references);
    twin.ratio = index.between(*result, *twin.against);
    if (twin.ratio == nullptr) continue;
    if (twin.has_stand_in) twin.against_name = contender_title(*twin.against);
    if (has_settings) twin.against_name = name_with_settings(*twin.against);
  }
  return set;
}

}  // namespace

std::string Twin::role() const {
  if (against != nullptr || !result->time) return "";
  return has_stand_in ? "stand-in" : "reference";
}

std::vector<std::vector<Twin>> twin_sets(const Cases& cases, const ResultIndex& index) {
  const Cases contenders = one_of_each_contender(cases);
  std::vector<std::vector<Twin>> sets;
  for (const Cases& twins : group_by(cases, twin_key))
    sets.push_back(twin_set(twins, contenders[0]->contender, index));
  return sets;
}

std::vector<Twin> all_twins(const ResultIndex& index) {
  std::vector<Twin> all;
  for (const Cases& cases : group_by(index.contender_cases(), &CaseResult::workload)) {
    if (!index.uses_reference(*cases[0])) continue;
    for (const std::vector<Twin>& set : twin_sets(cases, index))
      all.insert(all.end(), set.begin(), set.end());
  }
  return all;
}

Strings compile_labels_of(const CaseResult& result) {
  Strings labels;
  for (const auto& [name, value] : result.params) {
    if (is_compile_label(name)) labels.push_back(name + ' ' + format_value(value));
  }
  return labels;
}

bool spans_devices(const Cases& cases) {
  const DeviceInfo* first = nullptr;
  for (const CaseResult* result : cases) {
    if (!result->device) continue;
    if (first == nullptr) first = &*result->device;
    if (!same_hardware(*first, *result->device)) return true;
  }
  return false;
}

}  // namespace twinkern
