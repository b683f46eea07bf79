#include "runner/pair/witnesses.hpp"

#include <algorithm>

namespace twinkern::pair {
namespace {

/// Each language's first outputs are kept, and further ones that differ up to this.
constexpr std::size_t most_bytes = std::size_t{1} << 30U;

}  // namespace

std::optional<Check> combine(const std::vector<Check>& checks) {
  if (checks.empty()) return std::nullopt;
  if (const auto failed = std::ranges::find(checks, false, &Check::passed); failed != checks.end())
    return *failed;
  Check worst = std::ranges::max(checks, {}, [](const Check& check) {
    return check.error > 0 ? check.error / check.tolerance : 0;
  });
  Strings scopes;
  for (const Check& check : checks) scopes.push_back(check.scope);
  worst.scope = join(scopes, "; ");
  return worst;
}

void Witnesses::add(Language language, const Outputs& outputs) {
  const auto is_same = [&](const std::map<std::string, Array>& kept) {
    return std::ranges::all_of(
        outputs, [&](const auto& output) { return kept.at(output.first) == output.second.values; });
  };
  if (std::ranges::any_of(kept_[language], is_same) || (has(language) && bytes_ > most_bytes))
    return;
  auto& kept = kept_[language].emplace_back();
  for (const auto& [name, output] : outputs) bytes_ += (kept[name] = output.values).data.size();
}

std::vector<Check> Witnesses::ask(Language theirs, Language ours, const Outputs& outputs) const {
  std::string against = language_title(theirs) + "'s";
  if (theirs == ours) against = "the first setting's";
  std::vector<Check> first;
  for (const auto& witness : kept_[theirs]) {
    std::vector<Check> checks;
    for (const auto& [name, output] : outputs) {
      // A setting may change how many values there are.
      if (theirs == ours && !output.slot.arg->compares_sum &&
          output.values.size() != witness.at(name).size())
        continue;
      checks.push_back(match(output.slot, ours, output.values, witness.at(name), against));
    }
    if (std::ranges::all_of(checks, &Check::passed)) return checks;
    if (first.empty()) first = std::move(checks);
  }
  return first;
}

}  // namespace twinkern::pair
