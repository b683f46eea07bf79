#include "runner/pair/matching.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <span>

#include "runner/pair/contents.hpp"

namespace twinkern::pair {
namespace {

/// Room for FMA, for OpenCL's looser functions (16 ulps for pow) and for sums in another order.
constexpr double usual_epsilons = 64;

std::string place_of(const Slot& slot, std::uint64_t index, std::size_t lanes) {
  return fmt::format("{}[{}]{}", slot.arg->name, index / lanes,
                     lanes == 1 ? "" : fmt::format(" lane {}", index % lanes));
}

/// The median size of the values that are not 0. A value near 0 is often a difference of such ones.
Wide typical_size(const Array& array) {
  std::vector<Wide> sizes;
  for (std::size_t i = 0, step = array.size() / 4096 | 1U; i < array.size(); i += step) {
    if (std::isfinite(array.at(i)) && array.at(i) != 0) sizes.push_back(std::abs(array.at(i)));
  }
  std::ranges::sort(sizes);
  return sizes.empty() ? 0 : sizes[(sizes.size() - 1) / 2];
}

bool is_poison(const Array& values, std::size_t index, Language language) {
  const std::size_t width = bytes_of(values.number);
  return std::ranges::all_of(
      std::span(values.data).subspan(index * width, width),
      [&](std::byte byte) { return byte == poison_of(values.number, language); });
}

std::string poison_hint(const Slot& slot, Language language, const Array& values,
                        std::size_t index) {
  if (slot.arg->init.kind != Content::Kind::none || !is_poison(values, index, language)) return {};
  return ". It was never written, or was read first; a buffer that is added to, or written in "
         "part, needs an init";
}

/// Gathers the differences of one buffer.
class Tally {
 public:
  Tally(const Slot& slot, Number number, Wide typical, const std::string& against)
      : number_(number),
        typical_(typical),
        tolerance_(slot.arg->tolerance.value_or(Tolerance{usual_epsilons * epsilon_of(number)})),
        mismatch_{slot.arg->name, against} {
    check_.tolerance = static_cast<double>(allowed(0));
  }

  void add(Wide value, Wide expected, std::uint64_t index) {
    if (value == expected || (std::isnan(value) && std::isnan(expected))) return;
    const Wide error = std::abs(value - expected);
    const Wide most = std::isfinite(expected) ? allowed(expected) : 0;
    const bool passes = error <= most;
    const Wide share = most > 0 && std::isfinite(error) ? error / most : Wide{INFINITY};
    if (share > worst_share_ || (share == worst_share_ && error > check_.error)) {
      worst_share_ = share;
      // Rounding to double must not turn a failure into a pass.
      check_.tolerance = static_cast<double>(most);
      check_.error =
          passes ? static_cast<double>(error)
                 : std::max(static_cast<double>(error), std::nextafter(check_.tolerance, INFINITY));
    }
    if (passes) return;
    if (mismatch_.count++ == 0) {
      mismatch_.index = index;
      mismatch_.value = format_number(number_, value);
      mismatch_.expected = format_number(number_, expected);
    }
    mismatch_.max_ulps = std::max<double>(
        mismatch_.max_ulps,
        std::isfinite(error)
            ? static_cast<double>(error /
                                  ulp_of(number_, std::max(std::abs(value), std::abs(expected))))
            : INFINITY);
  }

  /// With `mismatch`, where any value failed; its index still counts values.
  Check finish(std::uint64_t values) {
    mismatch_.of = values;
    if (mismatch_.count > 0) check_.mismatch = mismatch_;
    return check_;
  }

 private:
  [[nodiscard]] Wide allowed(Wide expected) const {
    const Wide ulps = tolerance_.ulps > 0 ? tolerance_.ulps * ulp_of(number_, expected) : 0;
    return std::max({Wide{tolerance_.absolute},
                     tolerance_.relative * std::max(std::abs(expected), typical_), ulps});
  }

  Number number_;
  Wide typical_;
  Tolerance tolerance_;
  Mismatch mismatch_;
  Check check_;
  Wide worst_share_ = 0;
};

std::string ulps_of(const Mismatch& mismatch) {
  return std::isinf(mismatch.max_ulps)
             ? "infinitely many ulps"
             : fmt::format("{:.{}f} ulps", mismatch.max_ulps, mismatch.max_ulps < 10 ? 1 : 0);
}

Check match_sums(const Slot& slot, const Array& values, const Array& reference,
                 const std::string& against) {
  std::vector<Wide> ours(slot.lanes);
  std::vector<Wide> theirs(slot.lanes);
  Wide size = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    ours[i % slot.lanes] += values.at(i);
    if (std::isfinite(values.at(i))) size += std::abs(values.at(i)) / slot.lanes;
  }
  for (std::size_t i = 0; i < reference.size(); ++i) theirs[i % slot.lanes] += reference.at(i);
  Tally tally(slot, values.number, size, against);
  for (std::size_t lane = 0; lane < slot.lanes; ++lane) tally.add(ours[lane], theirs[lane], lane);
  Check check = tally.finish(slot.lanes);
  check.scope = fmt::format("the sum of {} against {}", slot.arg->name, against);
  if (const auto& found = check.mismatch) {
    check.worst = fmt::format("the sum of {}{} is {}, and {} is {}: an error of {}", slot.arg->name,
                              slot.lanes == 1 ? "" : fmt::format(" in lane {}", found->index),
                              found->value, against, found->expected, ulps_of(*found));
  }
  return check;
}

}  // namespace

Check match(const Slot& slot, Language language, const Array& values, const Array& reference,
            const std::string& against) {
  if (slot.arg->compares_sum) return match_sums(slot, values, reference, against);
  const Number coarser =
      epsilon_of(reference.number) > epsilon_of(values.number) ? reference.number : values.number;
  Tally tally(slot, coarser, typical_size(reference), against);
  const std::size_t size = std::min(values.size(), reference.size());
  const std::size_t width = bytes_of(values.number);
  constexpr std::size_t run = 1024;
  for (std::size_t first = 0; first < size; first += run) {
    const std::size_t end = std::min(first + run, size);
    if (values.number == reference.number &&
        std::memcmp(&values.data[first * width], &reference.data[first * width],
                    (end - first) * width) == 0)
      continue;
    for (std::size_t i = first; i < end; ++i) tally.add(values.at(i), reference.at(i), i);
  }
  Check check = tally.finish(size);
  const bool is_whole = values.size() == reference.size();
  check.scope = fmt::format("{} against {}, {}", slot.arg->name, against,
                            is_whole ? "every value" : "as far as both go");
  if (auto& found = check.mismatch) {
    check.worst = fmt::format(
        "{} differs from {} in {} of {} values. The first is {}: {} against {}{}. The largest "
        "error is {}{}",
        slot.arg->name, against, found->count, size, place_of(slot, found->index, slot.lanes),
        found->value, found->expected, poison_hint(slot, language, values, found->index),
        ulps_of(*found),
        is_whole ? "" : ". Their lengths differ; partial sums need compare = \"sum\"");
    found->index /= slot.lanes;
  }
  return check;
}

std::optional<Check> find_nan(const Slot& slot, Language language, const Array& values) {
  Mismatch found{slot.arg->name, "a number", 0, "NaN", "", 0, values.size(), INFINITY};
  for (std::size_t i = 0, size = is_real(values.number) ? values.size() : 0; i < size; ++i) {
    if (std::isnan(values.at(i)) && found.count++ == 0) found.index = i;
  }
  if (found.count == 0) return std::nullopt;
  const std::string worst = fmt::format(
      "{} is NaN in {} of {} values. The first is {}{}", slot.arg->name, found.count, found.of,
      place_of(slot, found.index, slot.lanes), poison_hint(slot, language, values, found.index));
  found.index /= slot.lanes;
  return Check{NAN, 0, slot.arg->name + " for NaN", worst, found};
}

std::optional<Check> find_overrun(const Slot& slot, const Array& image, const Array& initial) {
  const std::size_t width = bytes_of(image.number);
  const std::size_t first = slot.count * slot.stored_lanes;
  Mismatch found{slot.arg->name, "the guard zone", 0, "", "", 0, image.size() - first};
  for (std::size_t i = first; i < image.size(); ++i) {
    if (std::memcmp(&image.data[i * width], &initial.data[i * width], width) == 0 ||
        found.count++ > 0)
      continue;
    found.index = i / slot.stored_lanes;
    found.value = format_number(image.number, image.at(i));
    found.expected = format_number(image.number, initial.at(i));
  }
  if (found.count == 0) return std::nullopt;
  return Check{static_cast<double>(found.count), 0, "the guard zone of " + slot.arg->name,
               fmt::format("a write past the end of {0}, which has {1} elements: {2} value{4} of "
                           "its guard zone changed, the first at {0}[{3}]",
                           slot.arg->name, slot.count, found.count, found.index,
                           found.count == 1 ? "" : "s"),
               found};
}

}  // namespace twinkern::pair
