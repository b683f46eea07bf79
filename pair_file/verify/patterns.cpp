#include "pair_file/verify/patterns.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <ranges>
#include <set>

namespace twinkern::pair {
namespace {

/// Any two values have some factor between them, so a pattern needs more values than that.
constexpr std::size_t fewest_for_pattern = 4;
constexpr std::int64_t longest_shift = 1 << 16;

/// "All" is said only of what holds in every value, and "Nearly all" of nine in ten.
template <class Holds>
std::optional<std::string> how_many(const Differences& failed, const Holds& holds) {
  std::size_t others = 0;
  for (const Difference& each : failed) {
    if (!holds(each) && 10 * ++others > failed.size()) return std::nullopt;
  }
  return others == 0 ? "All" : "Nearly all";
}

/// Values that are all alike would fit every pattern at once.
bool are_varied(const Differences& failed, const Values& values) {
  std::set<Wide> seen;
  for (std::size_t i = 0; i < failed.size() && seen.size() < fewest_for_pattern; ++i) {
    if (const Wide value = values.at(failed[i].index); std::isfinite(value)) seen.insert(value);
  }
  return seen.size() == fewest_for_pattern;
}

bool is_near(Wide value, Wide expected, const Difference& each) {
  return std::abs(value - expected) <=
         std::min(std::abs(each.error) / 10, std::abs(each.error) / 1e4 + 2 * each.allowed);
}

template <class Of>
Wide median_of(const Differences& failed, const Of& of) {
  std::vector<Wide> all;
  for (std::size_t i = 0; i < failed.size(); i += failed.size() / 1024 + 1) {
    if (const Wide value = of(failed[i]); std::isfinite(value)) all.push_back(value);
  }
  std::ranges::sort(all);
  return all.empty() ? NAN : all[all.size() / 2];
}

std::string shift_between(const Differences& failed, const Operands& operands) {
  const Values& first = operands[0].values;
  const Values& second = operands[1].values;
  const auto fits = [&](const Difference& each, std::int64_t shift) {
    const std::uint64_t other = each.index + shift;
    return other < first.size() && is_near(second.at(each.index), first.at(other), each);
  };
  const Slot& slot = operands[1].output->slot;
  for (std::int64_t distance = 1; distance <= longest_shift; ++distance) {
    for (const std::int64_t shift : {distance, -distance}) {
      const std::int64_t values = shift * static_cast<std::int64_t>(slot.lanes);
      if (!fits(failed[failed.size() / 2], values)) continue;
      const auto all = how_many(failed, [&](const Difference& each) { return fits(each, values); });
      if (all)
        return fmt::format("{} of them are shifted: {}[i] in {} is {}[i {} {}] in {}.", *all,
                           slot.arg->name, operands[1].title, slot.arg->name, shift < 0 ? '-' : '+',
                           distance, operands[0].title);
    }
  }
  return {};
}

std::string pattern_of_lanes(const std::vector<std::uint64_t>& indices, std::size_t lanes) {
  const auto is_alike = [&](std::uint64_t index) { return index % lanes == indices[0] % lanes; };
  return lanes > 1 && indices.size() >= fewest_for_pattern && std::ranges::all_of(indices, is_alike)
             ? fmt::format("They are all in lane {}.", indices[0] % lanes)
             : "";
}

}  // namespace

std::string pattern_of_places(const std::vector<std::uint64_t>& indices, const Slot& slot) {
  if (std::string lane = pattern_of_lanes(indices, slot.lanes); !lane.empty()) return lane;
  const std::uint64_t first = indices.front() / slot.lanes;
  const std::uint64_t last = indices.back() / slot.lanes;
  if (first == last) return last + 1 == slot.count && last > 0 ? "That is the last element." : "";
  const bool is_dense = 2 * indices.size() > (last - first + 1) * slot.lanes;
  // A block is taken to hold one element for each thread only where the launch covers the buffer
  // so.
  const std::uint64_t block = slot.block_elements;
  if (block > 0 && slot.count > block) {
    if (is_dense && last + 1 == slot.count && slot.count % block != 0 &&
        first >= slot.count / block * block)
      return fmt::format("They all lie in the last, partial block, from index {} on.",
                         slot.count / block * block);
    if (is_dense && first >= block && first < block + block / 8 + 1 && last + block >= slot.count)
      return fmt::format(
          "The first block of {} agrees, and the later ones do not: look at how the index of the "
          "block enters.",
          block);
  }
  std::uint64_t stride = 0;
  for (const std::uint64_t index : indices) stride = std::gcd(stride, index / slot.lanes - first);
  if (stride > 1 && indices.size() >= fewest_for_pattern)
    return fmt::format("Their indices all leave {} when divided by {}.", first % stride, stride);
  if (10 * (last - first + 1) > 9 * slot.count) return {};
  return is_dense ? fmt::format("They all lie in one range, from index {} to {}.", first, last)
                  : "";
}

std::string pattern_of_nan(const Differences& failed, const Operands& operands) {
  for (const Operand& operand : operands) {
    if (operand.output == nullptr) continue;
    const auto all = how_many(failed, [&](const Difference& each) {
      return std::isnan(operand.values.at(each.index)) && !operand.output->is_unchanged(each.index);
    });
    if (all) return fmt::format("{} of them are NaN in {}.", *all, operand.title);
  }
  return {};
}

std::string pattern_of_indexing(const Differences& failed, const Operands& operands) {
  for (const Operand& operand : operands) {
    if (operand.output == nullptr) continue;
    const auto all = how_many(
        failed, [&](const Difference& each) { return operand.output->is_unchanged(each.index); });
    if (!all) continue;
    const bool is_poisoned = operand.output->slot.arg->init.kind == Content::Kind::none;
    return fmt::format("{} of them {} in {}.", *all,
                       is_poisoned ? "were never written" : "are as they were before the launch",
                       operand.title);
  }
  return are_varied(failed, operands[1].values) ? shift_between(failed, operands) : "";
}

std::string pattern_of_arithmetic(const Differences& failed, const Operands& operands) {
  const auto first = [&](const Difference& each) { return operands[0].values.at(each.index); };
  const auto second = [&](const Difference& each) { return operands[1].values.at(each.index); };
  for (const Operand* operand : {&operands[1], &operands[0]}) {
    const Wide usual = operand->values.at(failed[failed.size() / 2].index);
    const auto all = how_many(
        failed, [&](const Difference& each) { return operand->values.at(each.index) == usual; });
    // Where an operand has the same number everywhere, also where the two agree, that is no pattern
    // of the failures.
    const auto is_usual = [&](std::size_t i) { return operand->values.at(i) == usual; };
    const std::size_t size = operand->values.size();
    if (all && operand->output != nullptr && failed.size() >= fewest_for_pattern &&
        (failed.size() == size ||
         !std::ranges::all_of(std::views::iota(std::size_t{0}, size), is_usual)))
      return fmt::format("{} of them are {} in {}.", *all,
                         format_number(operand->values.array().number, usual), operand->title);
  }
  if (!are_varied(failed, operands[0].values) || !are_varied(failed, operands[1].values)) return {};
  const Wide factor =
      median_of(failed, [&](const Difference& each) { return second(each) / first(each); });
  const auto scaled = how_many(failed, [&](const Difference& each) {
    return is_near(second(each), factor * first(each), each);
  });
  const Wide offset = median_of(failed, [](const Difference& each) { return each.error; });
  const auto moved = how_many(failed, [&](const Difference& each) {
    return is_near(second(each), first(each) + offset, each);
  });
  // Values that lie close together may fit both a factor and an offset, and then neither is known.
  if (scaled && moved) return {};
  if (scaled) {
    return fmt::format(
        "{} of them differ by a constant factor: in {} they are {:.7g} times those in {}.", *scaled,
        operands[1].title, static_cast<double>(factor), operands[0].title);
  }
  if (!moved) return {};
  return fmt::format("{} of them differ by a constant: in {} they are {:.4g} {} than in {}.",
                     *moved, operands[1].title, static_cast<double>(std::abs(offset)),
                     offset < 0 ? "less" : "more", operands[0].title);
}

}  // namespace twinkern::pair
