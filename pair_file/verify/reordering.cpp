#include "pair_file/verify/reordering.hpp"

#include <regex>

#include "core/util/text.hpp"

namespace twinkern::pair {

bool uses_atomic_counter(const std::string& source) {
  // ptxas, and not the compiler, drops an unused result, so any atomic addition in PTX counts.
  static const std::regex use(
      R"(([=\[+?]|return) {0,9}(\([\w ]{1,30}\) ?)?atom(ic)?_?(fetch_)?(add|inc|sub|dec))"
      R"(|atom(\.\w{1,9}){0,3}\.(add|inc|dec)\.[us])",
      std::regex::icase);
  return std::ranges::any_of(split(source, '\n'), [](const std::string& line) {
    return line.find("atom") != std::string::npos && std::regex_search(line, use);
  });
}

bool are_reordered(const Differences& differences, const Operands& operands) {
  constexpr double most_ulps = 64;
  // One wrong value among many close ones shifts each sorted value only a little, but in sum it
  // shifts them by its whole error.
  constexpr double least_gain = 1000;
  const Number number = operands[1].values.array().number;
  std::array<std::vector<Wide>, 2> sorted;
  Wide in_place = 0;
  for (const Difference& each : differences) {
    if (!std::isfinite(each.error)) return false;
    in_place += std::abs(each.error);
    for (std::size_t side = 0; side < 2; ++side)
      sorted.at(side).push_back(operands.at(side).values.at(each.index));
  }
  for (std::vector<Wide>& values : sorted) std::ranges::sort(values);
  Wide in_order = 0;
  for (std::size_t i = 0; i < differences.size(); ++i) {
    const Wide error = std::abs(sorted[0][i] - sorted[1][i]);
    if (error > (is_real(number) ? most_ulps * ulp_of(number, std::abs(sorted[0][i])) : 0))
      return false;
    in_order += error;
  }
  return least_gain * in_order < in_place;
}

std::size_t count_gross(const Differences& differences) {
  return std::ranges::count_if(
      differences, [](const Difference& each) { return 100 * std::abs(each.error) > each.size; });
}

}  // namespace twinkern::pair
