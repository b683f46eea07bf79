#include "pair_file/verify/thresholds.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "pair_file/verify/rounding_measure.hpp"

namespace twinkern::pair {
namespace {

/// A fault shows again at nearly all nearby inputs, and a tipped threshold does not.
constexpr int nearby_inputs = 16;
constexpr int fewest_recurrences_of_fault = 14;

}  // namespace

RoundingFinding allow_for_thresholds(Differences& differences, const Operands& operands,
                                     Number number, const ValueCounts& counts) {
  Differences failing;
  std::ranges::copy_if(differences, std::back_inserter(failing), std::not_fn(&Difference::passes));
  const auto is_finite = [](const Difference& each) { return std::isfinite(each.error); };
  const bool are_few = counts.are_few(failing.size());
  if (failing.empty() || !std::ranges::all_of(failing, is_finite) || (is_real(number) && !are_few))
    return {};

  RoundingMeasure measure(operands, failing, number);
  const std::vector<int> recurrences = measure.count_recurrences(nearby_inputs);
  const auto recurs = [&](std::size_t i) { return recurrences[i] >= fewest_recurrences_of_fault; };
  const auto count = [&](const std::function<bool(std::size_t)>& holds) {
    return std::ranges::count_if(std::views::iota(std::size_t{0}, failing.size()), holds);
  };
  const std::ptrdiff_t all = std::ssize(failing);
  if (!are_few && count(recurs) > 0) return {};
  measure.repeat();
  if (count([&](std::size_t i) { return measure.at(i).repeats(); }) < all) return {};
  measure.switch_rounding();
  const auto is_spanned = [&](std::size_t i) {
    return failing[i].ulps() <= measure.at(i).sum_of(&Movement::OfSide::span);
  };
  const auto moves = [&](std::size_t i) {
    return 4 * measure.at(i).sum_of(&Movement::OfSide::reach) >= failing[i].ulps();
  };
  // Integers have no finer steps by which the rule for reals could have measured them.
  const bool are_spanned = !is_real(number) && count(is_spanned) == all;
  const bool vanish = are_few && count(recurs) == 0;
  const bool is_certain = are_spanned || (vanish && 4 * count(moves) >= all);
  const bool may_be_tipped =
      is_certain || vanish || (are_few && !is_real(number) && 2 * count(moves) > all);
  const bool is_by_one =
      count([&](std::size_t i) { return std::abs(failing[i].error) == 1; }) == all;
  const std::optional<std::string> unmeasured = is_by_one ? measure.why_unmeasured() : std::nullopt;
  if (!may_be_tipped && !unmeasured) return {};

  allow_all(differences);
  if (is_certain) return {};
  if (unmeasured)
    return {"", fmt::format("differs by 1 in {} of {} values. {}", all, counts.all, *unmeasured)};
  return {"", fmt::format(
                  "differs in {} of {} values, the first at index {}, which lie on a threshold. "
                  "Rounding may tip them, or a comparison may be < on one side and <= on the other",
                  all, counts.all, failing[0].index)};
}

}  // namespace twinkern::pair
