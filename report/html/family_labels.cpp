#include <algorithm>
#include <set>
#include <unordered_set>

#include "report/html/families.hpp"

namespace twinkern::html {
namespace {

std::string with_value(const std::string& name, const std::string& value) {
  return is_contender_label(name) ? value : name + ' ' + value;
}

/// The label with the greatest weight above 1 becomes the axis.
std::size_t axis_weight(const Family& family, const std::string& name) {
  std::set<double> numbers;
  for (const Pair& pair : family.pairs) {
    const auto number = number_of(pair.any(), name);
    if (!number) return 0;
    numbers.insert(*number);
  }
  if (numbers.size() > 1 && name == "ranks") return SIZE_MAX;
  return numbers.size() > 1 && name == "size" ? SIZE_MAX - 1 : numbers.size();
}

/// Against a reference, the columns stand as in the text: problem, contender, compile settings.
int column_rank(const Family& family, const std::string& name) {
  if (name == family.axis) return 0;
  if (family.kind != FamilyKind::against_reference) return 1;
  if (is_contender_label(name)) return 2;
  return is_compile_label(name) ? 3 : 1;
}

}  // namespace

bool is_contender_label(const std::string& name) { return name == "API" || name == "contender"; }

std::string Family::describe(const Pair& pair, const Strings& left_out) const {
  Strings parts;
  for (const std::string& name : varying) {
    if (contains(left_out, name) || !pair.labels.contains(name)) continue;
    parts.push_back(with_value(name, pair.labels.at(name)));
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
    for (const Pair& pair : family.pairs) {
      if (!pair.labels.contains(name)) taken.emplace();
    }
    if (const std::size_t weight = axis_weight(family, name); weight > most) {
      most = weight;
      family.axis = name;
    }
    if (taken.size() > 1) {
      family.varying.push_back(name);
    } else {
      family.fixed.push_back(with_value(name, *taken.begin()));
    }
  }
  std::ranges::stable_sort(family.varying, {},
                           [&](const std::string& name) { return column_rank(family, name); });
}

Strings distinguishing_labels(const Cases& cases) {
  std::set<std::string> names;
  for (const CaseResult* result : cases) {
    for (const auto& [name, value] : result->params) names.insert(name);
  }
  Strings labels;
  for (const std::string& name : names) {
    const bool differs = std::ranges::any_of(cases, [&](const CaseResult* each) {
      return param_of(*each, name) != param_of(*cases[0], name);
    });
    if (differs) labels.insert(name == "size" ? labels.begin() : labels.end(), name);
  }
  return labels;
}

Strings problem_labels(const Cases& cases) {
  Strings labels = distinguishing_labels(cases);
  const Params& params = cases.at(0)->params;
  for (const char* name : {"size", "matrix"}) {
    if (params.contains(name) && !contains(labels, name)) labels.insert(labels.begin(), name);
  }
  if (!labels.empty()) return labels;
  // A pair file names its own parameters, and its sizes are among the integers.
  for (const auto& [name, value] : params) {
    if (std::holds_alternative<std::int64_t>(value)) labels.push_back(name);
  }
  return labels;
}

std::string variant_title(const CaseResult& result) {
  return result.pair ? result.workload : result.workload + ' ' + result.variant;
}

std::string describe_case(const CaseResult& result, const Strings& labels) {
  Strings parts;
  for (const std::string& name : labels) {
    if (result.params.contains(name)) parts.push_back(name + ' ' + param_of(result, name));
  }
  return join(parts, ", ");
}

std::optional<double> number_of(const CaseResult& result, const std::string& parameter) {
  const auto found = result.params.find(parameter);
  if (found == result.params.end() || !std::holds_alternative<std::int64_t>(found->second))
    return std::nullopt;
  return static_cast<double>(std::get<std::int64_t>(found->second));
}

}  // namespace twinkern::html
