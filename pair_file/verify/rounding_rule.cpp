#include "pair_file/verify/rounding_rule.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/verify/verification.hpp"
#include "pair_file/verify/rounding_measure.hpp"
#include "pair_file/verify/thresholds.hpp"

namespace twinkern::pair {
namespace {

using OfSide = Movement::OfSide;

constexpr double measuring_budget_s = 20;
constexpr std::uint64_t lines_at_once = 4;
constexpr std::uint64_t most_lines = 24;
/// The largest noise of a few lines is between one and two standard deviations.
constexpr double noise_factor = 4;
/// Errors of opposite effect partly cancel where all rounding goes one way.
constexpr double reach_factor = 1.5;
/// Fewer values than this could lean one way by chance.
constexpr std::size_t fewest_leaning = 32;
/// Up to this multiple of its allowance, an error within rounding's worst case may be the bias of a
/// rounded constant that is used again and again, which no run can measure.
constexpr double most_of_doubtful = 4;

/// Gives how many times less accurate one side may be than the other. The factor leaves room for a
/// long serial sum beside a tree, and none for arithmetic in a narrower type or for a race.
double most_loss(Number number) {
  return number == Number::f64 ? 0x1p20 : number == Number::f32 ? 0x1p10 : 0x1p3;
}

double worst_case_of(const Movement& movement) {
  return reach_factor * movement.sum_of(&OfSide::reach);
}

/// The middle between rounding up and down is a second result with errors of its own, so its
/// distance from the first is a sample of those errors, and of any bias or jump in them.
double sampled_error_of(const Movement& movement) {
  return std::min(3.0 * movement.off_centre, worst_case_of(movement));
}

/// Errors that add up to `reach` in one direction add up to about a third of its root at random.
/// The allowance is six times that, less the share of the noise in which the two sides round alike.
double random_walk_of(const Movement& movement) {
  const double of_sides = movement.sum_of(&OfSide::noise);
  const double apart = of_sides > 0 ? std::min(3 * movement.noise / of_sides, 1.0) : 1;
  return 2 * std::sqrt(movement.sum_of(&OfSide::reach)) * apart;
}

/// Another order of an atomic sum draws its rounding errors anew. Those move it by about half the
/// root of their worst case, so the bound leaves room for errors that are not quite independent.
double most_drift_of_sum(const Movement& movement) {
  const double reach = movement.most_of(&OfSide::reach);
  return std::min(reach / 16, 8 * std::sqrt(reach));
}

bool has_no_digit(const Difference& each) { return 4 * std::abs(each.error) > each.size; }

/// Where the noise is far below a random walk's, the disturbed inputs have not affected the
/// roundings.
bool is_undisturbed(const Movement& movement) {
  return std::ranges::any_of(
      movement.sides, [](const OfSide& side) { return side.noise < std::sqrt(side.reach) / 8; });
}

class RealRule {
 public:
  RealRule(Differences& differences, const Operands& operands, Number number,
           const ValueCounts& counts)
      : differences_(differences),
        operands_(operands),
        number_(number),
        counts_(counts),
        measure_(operands, differences, number) {}

  RoundingFinding run(const Stopwatch& watch) {
    if (judge() == 0) return {};
    all_lean_ = lean(beyond([](std::size_t /*index*/) { return least_allowed_ulps; }));
    const auto follow_lines = [&] {
      do {
        measure_.follow_line();
        measure_.follow_line();
      } while (measure_.lines() % lines_at_once != 0 && watch.elapsed_s() < measuring_budget_s);
      return judge();
    };
    std::size_t failing = follow_lines();
    if (failing > 0) {
      measure_.repeat();
      measure_.switch_rounding();
      failing = judge();
    }
    // More lines are followed, since the noise of a few values may have been underestimated so far,
    // and so may that of one error that many values share.
    for (std::size_t before = SIZE_MAX;
         failing > 0 &&
         (failing < 64 || 2 * failing < before || are_doubtful() || !cause_.empty()) &&
         measure_.lines() < most_lines && watch.elapsed_s() < measuring_budget_s;) {
      before = failing;
      failing = follow_lines();
    }
    RoundingFinding finding = failing == 0 ? RoundingFinding() : weigh_failures();
    // These doubts apply to any pass, by whichever rule the last of the values passed.
    if (!std::ranges::all_of(differences_, &Difference::passes)) return finding;
    if (finding.inconclusive.empty()) finding.inconclusive = doubt_of_drift();
    if (finding.inconclusive.empty()) finding.inconclusive = doubt_of_chaos();
    if (finding.inconclusive.empty()) finding.inconclusive = doubt_of_coarse_inputs();
    return finding;
  }

 private:
  /// Sets the allowances by all that is measured so far. Gives the number of values that fail.
  std::size_t judge() {
    cause_.clear();
    for (std::size_t i = 0; i < differences_.size(); ++i) {
      Difference& each = differences_[i];
      each.allowed = std::isfinite(each.error) ? own_allowance(i) * each.ulp : 0;
    }
    if (measure_.lines() > 0) share_among_like_sizes();
    if (!refuse_lost_digits()) refuse_lean();
    return std::ranges::count(differences_, false, &Difference::passes);
  }

  /// Where a side cannot be run again, it is taken to be as accurate as the inputs allow.
  [[nodiscard]] double limit_of(const Movement& movement) const {
    double steadier = INFINITY;
    for (std::size_t side = 0; side < 2; ++side) {
      const OfSide& own = movement.sides.at(side);
      steadier = std::min<double>(steadier, measure_.can_rerun(side)
                                                ? std::max(own.sensitivity, own.reach)
                                                : movement.most_of(&OfSide::sensitivity));
    }
    return most_loss(number_) * std::max(steadier, 1.0);
  }

  [[nodiscard]] double noise_of(const Movement& movement) const {
    // Sides that round alike at most inputs show little noise between them, and yet may part at
    // one. Switched rounding reveals that; without it, each side's own noise must.
    const bool has_reach = measure_.has_switched(0) || measure_.has_switched(1);
    return has_reach || measure_.lines() <= lines_at_once ? movement.noise
                                                          : movement.sum_of(&OfSide::noise);
  }

  [[nodiscard]] double own_allowance(std::size_t index) const {
    const Movement& movement = measure_.at(index);
    const double sensitivity = movement.most_of(&OfSide::sensitivity);
    // Each launch may add the bias of a constant that the two sides round differently.
    const double bias =
        all_lean_ ? static_cast<double>(operands_[1].launches) * std::max(sensitivity, 1.0) : 0;
    const double measured =
        std::max({noise_factor * noise_of(movement), sensitivity, sampled_error_of(movement),
                  random_walk_of(movement), std::min(bias, worst_case_of(movement))});
    return std::max({least_allowed_ulps, std::min(measured, limit_of(movement)), jump_of(index)});
  }

  /// Gives what a value may differ by where rounding tips a threshold, or where a 0 stands beside a
  /// remainder of rounding.
  [[nodiscard]] double jump_of(std::size_t index) const {
    const Movement& movement = measure_.at(index);
    if (!movement.repeats()) return 0;
    const double span = reach_factor * movement.sum_of(&OfSide::span);
    return has_no_digit(differences_[index]) ? span : std::min(sampled_error_of(movement), span);
  }

  /// Tells whether nearly all of the errors have one sign, or nearly all change their values'
  /// magnitudes in one direction.
  [[nodiscard]] bool lean(const std::vector<std::size_t>& indices) const {
    return std::ranges::any_of(std::array{false, true}, [&](bool by_size) {
      const std::size_t higher = std::ranges::count_if(indices, [&](std::size_t i) {
        const Difference& each = differences_[i];
        return (each.error > 0) != (by_size && operands_[0].values.at(each.index) < 0);
      });
      return 20 * std::min(higher, indices.size() - higher) <= indices.size();
    });
  }

  /// A few runs can miss a value's rounding by chance. So a value that fails is also given the
  /// upper quartile of what was measured for those nearest to it in size.
  void share_among_like_sizes() {
    constexpr std::size_t each_way = 32;
    constexpr double widest_ratio = 256;
    std::vector<std::pair<double, double>> by_size;
    for (const Difference& each : differences_) {
      if (std::isfinite(each.error)) by_size.emplace_back(each.size, each.allowed);
    }
    std::ranges::sort(by_size, {}, &std::pair<double, double>::first);
    std::vector<double> near;
    for (Difference& each : differences_) {
      if (each.passes() || !std::isfinite(each.error)) continue;
      const std::size_t place =
          std::ranges::lower_bound(by_size, each.size, {}, &std::pair<double, double>::first) -
          by_size.begin();
      near.clear();
      for (std::size_t i = place - std::min(place, each_way);
           i < std::min(place + each_way, by_size.size()); ++i) {
        if (by_size[i].first <= widest_ratio * each.size) near.push_back(by_size[i].second);
      }
      const auto quartile = near.begin() + static_cast<std::ptrdiff_t>(3 * (near.size() - 1) / 4);
      std::ranges::nth_element(near, quartile);
      each.allowed = std::max(each.allowed, *quartile);
    }
  }

  /// Gives the indices of the differences beyond `ulps_of`, which gives infinity for one that is to
  /// be left out.
  template <class Bound>
  [[nodiscard]] std::vector<std::size_t> beyond(const Bound& ulps_of) const {
    std::vector<std::size_t> found;
    for (std::size_t i = 0; i < differences_.size(); ++i) {
      if (differences_[i].ulps() > ulps_of(i)) found.push_back(i);
    }
    return found;
  }

  template <class Bound>
  bool refuse(const std::vector<std::size_t>& indices, const Bound& ulps_of, std::string cause) {
    for (const std::size_t i : indices) {
      Difference& each = differences_[i];
      each.allowed = std::min(each.allowed, ulps_of(i) * each.ulp);
    }
    cause_ = std::move(cause);
    return true;
  }

  bool refuse_lost_digits() {
    const auto bound = [&](std::size_t i) -> double {
      const Difference& each = differences_[i];
      const bool has_zero = std::abs(each.error) == each.size;
      return each.ulps() <= jump_of(i) && !has_zero ? limit_of(measure_.at(i)) : INFINITY;
    };
    const std::vector<std::size_t> found = beyond(bound);
    if (4 * found.size() <= counts_.all &&
        (2 * found.size() <= counts_.unequal || counts_.are_few(found.size())))
      return false;
    const auto& sides = measure_.at(found[0]).sides;
    return refuse(
        found, bound,
        fmt::format("The values in {} are far more sensitive to rounding than the other side's. "
                    "Look there for a narrower type, or a formula that loses digits.",
                    operands_.at(sides[1].span > sides[0].span ? 1 : 0).title));
  }

  bool refuse_lean() {
    const auto bound = [&](std::size_t i) {
      const Movement& movement = measure_.at(i);
      return std::max({negligible_ulps, noise_factor / 2 * noise_of(movement),
                       movement.most_of(&OfSide::sensitivity), movement.most_of(&OfSide::reach)});
    };
    const std::vector<std::size_t> found = beyond(bound);
    const auto passes = [&](std::size_t i) { return differences_[i].passes(); };
    // Where most values fail by themselves, the message has more to say than that their errors lean
    // one way.
    if (found.size() < fewest_leaning || 4 * found.size() < counts_.unequal ||
        2 * std::ranges::count_if(found, passes) < std::ssize(found))
      return false;
    return lean(found) && refuse(found, bound, "The errors are small, but they lean one way.");
  }

  template <class Holds>
  [[nodiscard]] bool all_failing(const Holds& holds) const {
    for (std::size_t i = 0; i < differences_.size(); ++i) {
      if (!differences_[i].passes() && !holds(differences_[i], measure_.at(i))) return false;
    }
    return true;
  }

  [[nodiscard]] bool are_doubtful() const {
    return all_failing([](const Difference& each, const Movement& movement) {
      return each.ulps() <= worst_case_of(movement) &&
             std::abs(each.error) <= most_of_doubtful * each.allowed;
    });
  }

  RoundingFinding weigh_failures() {
    // Disturbed inputs may miss roundings, so only switched rounding can show that a small error is
    // not due to rounding.
    const auto is_small = [&](const Difference& each, const Movement& /*movement*/) {
      return each.ulps() <= most_loss(number_);
    };
    if (const auto why = measure_.why_unmeasured(); why && all_failing(is_small))
      return {"",
              fmt::format("differs by up to {}. {}", format_ulps(allow_all(differences_)), *why)};
    if (!cause_.empty()) return {cause_};
    const std::size_t failing = std::ranges::count(differences_, false, &Difference::passes);
    RoundingFinding tipped = allow_for_thresholds(differences_, operands_, number_, counts_);
    if (std::ranges::all_of(differences_, &Difference::passes) || !are_doubtful()) return tipped;
    // With one sample of its error each, a few of many values are bound to exceed their allowance.
    const bool is_chance = 20 * failing <= differences_.size() &&
                           all_failing([](const Difference& /*each*/, const Movement& movement) {
                             return is_undisturbed(movement);
                           });
    const double most = allow_all(differences_);
    if (is_chance) return {};
    return {"",
            fmt::format("differs by up to {}. That is more than rounding was measured to do, and "
                        "less than it could at its worst. A long sum may lack a term. Try f64 "
                        "or a smaller size, or give it a tolerance",
                        format_ulps(most))};
  }

  /// What a race or a changing order does to a value is measured along with its rounding, and would
  /// excuse any error. Atomic sums of reals drift too, but by little beside the buffer's large
  /// values, or by what the rounding errors of a long sum add up to.
  std::string doubt_of_drift() {
    // A drift is taken for noise, and so widens the allowance by up to this multiple of itself.
    constexpr double most_excused_drifts = 16;
    std::vector<double> ulps;
    for (const Difference& each : differences_) ulps.push_back(each.ulp);
    const auto large = ulps.end() - 1 - std::ssize(ulps) / 100;
    std::ranges::nth_element(ulps, large);
    const double most_drift = most_loss(number_) * *large;
    if (std::ranges::any_of(differences_, [&](const Difference& each) {
          return std::abs(each.error) > most_drift;
        })) {
      for (int rerun = 0; rerun < reruns_to_see_drift; ++rerun) measure_.repeat();
    }
    std::size_t drifting = 0;
    for (std::size_t i = 0; i < differences_.size(); ++i) {
      const Movement& movement = measure_.at(i);
      const double drift = movement.most_of(&OfSide::drift);
      const double excused = std::min(differences_[i].ulps(), most_excused_drifts * drift);
      if (drift * differences_[i].ulp > most_drift &&
          std::max(drift, excused) > most_drift_of_sum(movement))
        ++drifting;
    }
    if (ValueCounts::values_per_tipped * drifting <= counts_.unequal) return {};
    return fmt::format(
        "differs in {} of {} values, and changes from one run of a side to the next by far more "
        "than rounding explains. Look for a race with `twinkern check`. If only the order of the "
        "values changes, and does not matter, give it output = true and compare = \"sorted\"",
        differences_.size(), counts_.all);
  }

  [[nodiscard]] std::string doubt_of_chaos() const {
    const std::size_t loose = std::ranges::count_if(differences_, has_no_digit);
    if (2 * loose <= counts_.all) return {};
    return fmt::format(
        "differs from its first digit on in {} of {} values, and rounding alone moves it as far. "
        "Try fewer steps, other inputs or f64",
        loose, counts_.all);
  }

  /// Where the last bit of an input moves a value far more than all the arithmetic's rounding can,
  /// as in the sine of a huge angle, the allowance would hide a wrong formula.
  std::string doubt_of_coarse_inputs() {
    const auto unexplained = [&] {
      return beyond([&](std::size_t i) {
               return std::max(most_loss(number_),
                               most_of_doubtful * worst_case_of(measure_.at(i)));
             })
          .size();
    };
    if (2 * unexplained() <= counts_.all) return {};
    if (!measure_.has_switched(0) && !measure_.has_switched(1)) measure_.switch_rounding();
    if (measure_.why_unmeasured() || 2 * unexplained() <= counts_.all) return {};
    return fmt::format(
        "differs in {} of {} values by far more than the rounding of its arithmetic explains, but "
        "the last bit of an input moves it as far. Try inputs to which it is less sensitive, or "
        "give it a tolerance",
        unexplained(), counts_.all);
  }

  Differences& differences_;
  const Operands& operands_;
  Number number_;
  const ValueCounts& counts_;
  RoundingMeasure measure_;
  bool all_lean_ = false;
  std::string cause_;
};

}  // namespace

RoundingFinding allow_for_rounding(Differences& differences, const Operands& operands,
                                   Number number, const ValueCounts& counts,
                                   const Stopwatch& watch) {
  if (is_real(number)) return RealRule(differences, operands, number, counts).run(watch);
  return allow_for_thresholds(differences, operands, number, counts);
}

}  // namespace twinkern::pair
