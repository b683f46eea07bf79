#include "benchmarks/mutation/median_rule.hpp"

#include <algorithm>
#include <cmath>

namespace twinkern::mutation {
namespace {

using pair::Array;

bool is_within(Number number, Wide value, Wide expected, Wide floor) {
  return value == expected || (std::isfinite(expected) &&
                               std::abs(value - expected) <=
                                   64 * epsilon_of(number) * std::max(std::abs(expected), floor));
}

Wide median_size(const Array& array) {
  std::vector<Wide> sizes;
  for (std::size_t i = 0, step = array.size() / 4096 | 1U; i < array.size(); i += step) {
    if (std::isfinite(array.at(i)) && array.at(i) != 0) sizes.push_back(std::abs(array.at(i)));
  }
  std::ranges::sort(sizes);
  return sizes.empty() ? 0 : sizes[(sizes.size() - 1) / 2];
}

bool values_match(const Array& values, const Array& reference) {
  const Wide floor = median_size(reference);
  for (std::size_t i = 0; i < std::min(values.size(), reference.size()); ++i) {
    if (!is_within(values.number, values.at(i), reference.at(i), floor)) return false;
  }
  return true;
}

bool totals_match(const Array& values, const Array& reference) {
  Wide total = 0;
  Wide sizes = 0;
  Wide expected = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    total += values.at(i);
    if (std::isfinite(values.at(i))) sizes += std::abs(values.at(i));
  }
  for (std::size_t i = 0; i < reference.size(); ++i) expected += reference.at(i);
  return is_within(values.number, total, expected, sizes);
}

}  // namespace

bool passes_median_rule(const Pair& pair, const Run& run) {
  return run.has_both_outputs() &&
         std::ranges::all_of(run.sides[0].outputs, [&](const auto& entry) {
           const auto match = contains(pair.summed, entry.first) ? totals_match : values_match;
           const Array& twin = run.sides[1].outputs.at(entry.first);
           return match(entry.second, twin) && match(twin, entry.second);
         });
}

}  // namespace twinkern::mutation
