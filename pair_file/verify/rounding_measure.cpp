#include "pair_file/verify/rounding_measure.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace twinkern::pair {
namespace {

void raise_to(float& most, double value) { most = std::max(most, static_cast<float>(value)); }

/// Gives the part of the steps' length that is smooth, so that a race or a jump does not count.
double smooth_slope(const std::array<double, 4>& points) {
  double slope = INFINITY;
  double bend = 0;
  for (std::size_t i = 1; i < points.size(); ++i) {
    slope = std::min(slope, std::abs(points.at(i) - points.at(i - 1)));
    if (i > 1)
      bend = std::max(bend, std::abs(points.at(i) - 2 * points.at(i - 1) + points.at(i - 2)));
  }
  return std::max(slope - bend, 0.0);
}

}  // namespace

RoundingMeasure::RoundingMeasure(const Operands& operands, const Differences& differences,
                                 Number number)
    : operands_(operands),
      differences_(differences),
      number_(number),
      movements_(differences.size()) {}

std::optional<std::vector<double>> RoundingMeasure::changes(std::size_t side,
                                                            const Variation& variation) const {
  const Operand& operand = operands_.at(side);
  const std::optional<Values> values = operand.rerun ? operand.rerun(variation) : std::nullopt;
  if (!values) return std::nullopt;
  std::vector<double> found;
  found.reserve(differences_.size());
  for (const Difference& each : differences_) {
    const auto change =
        static_cast<double>((values->at(each.index) - operand.values.at(each.index)) / each.ulp);
    found.push_back(std::isfinite(change) ? change : 0);
  }
  return found;
}

void RoundingMeasure::repeat() {
  for (std::size_t side = 0; side < 2; ++side) {
    const auto again = changes(side, {});
    for (std::size_t i = 0; again && i < movements_.size(); ++i)
      raise_to(movements_[i].sides.at(side).drift, std::abs((*again)[i]));
  }
}

void RoundingMeasure::switch_rounding() {
  std::vector<double> off_centre(movements_.size());
  for (std::size_t side = 0; side < 2; ++side) {
    const auto up = changes(side, {.rounding = Rounding::up});
    const auto down = up ? changes(side, {.rounding = Rounding::down}) : std::nullopt;
    if (!up || !down) continue;
    has_switched_.at(side) = true;
    for (std::size_t i = 0; i < movements_.size(); ++i) {
      Movement::OfSide& own = movements_[i].sides.at(side);
      raise_to(own.reach, std::max(std::abs((*up)[i]), std::abs((*down)[i])));
      raise_to(own.span, std::abs((*up)[i] - (*down)[i]));
      off_centre[i] += (side == 0 ? -1 : 1) * ((*up)[i] + (*down)[i]);
    }
  }
  for (std::size_t i = 0; i < movements_.size(); ++i)
    raise_to(movements_[i].off_centre, std::abs(off_centre[i]));
}

std::optional<std::string> RoundingMeasure::why_unmeasured() const {
  for (std::size_t side = 0; side < 2; ++side) {
    const Operand& operand = operands_.at(side);
    if (operand.output != nullptr && !has_switched_.at(side))
      return fmt::format(
          "Rounding may explain that, but could not be switched in {} to measure it. Give the "
          "buffer a tolerance",
          operand.title);
  }
  return std::nullopt;
}

std::vector<int> RoundingMeasure::count_recurrences(int inputs) const {
  std::vector<int> counts(differences_.size());
  const std::vector<double> none(differences_.size());
  for (int input = 0; input < inputs; ++input) {
    const Variation nearby{Disturbance{.line = 2 * static_cast<std::uint64_t>(input),
                                       .compared = number_ == Number::f64 ? number_ : Number::f32,
                                       .spares_exact = true}};
    // A side that cannot follow the other to new inputs would seem to differ in a new way.
    const bool can_follow = can_rerun(0) && can_rerun(1);
    const std::vector<double> first = can_follow ? changes(0, nearby).value_or(none) : none;
    const std::vector<double> second = can_follow ? changes(1, nearby).value_or(none) : none;
    for (std::size_t i = 0; i < counts.size(); ++i) {
      const double before = differences_[i].error / differences_[i].ulp;
      counts[i] += (before + second[i] - first[i]) / before >= 0.5 ? 1 : 0;
    }
  }
  return counts;
}

void RoundingMeasure::follow_line() {
  const Disturbance line{lines_++};
  std::vector<double> between(movements_.size());
  for (std::size_t side = 0; side < 2; ++side) {
    if (!can_rerun(side)) continue;
    std::vector<std::vector<double>> steps;
    for (int step = 1; step <= 4; ++step) {
      steps.push_back(changes(side, {Disturbance{line.line, step, number_}})
                          .value_or(std::vector<double>(movements_.size())));
    }
    for (std::size_t i = 0; i < movements_.size(); ++i) {
      const std::array points{steps[0][i], steps[1][i], steps[2][i], steps[3][i]};
      // Independent errors of one size add up to sqrt(20) times that in a third difference.
      const double third =
          (points[3] - 3 * points[2] + 3 * points[1] - points[0]) / std::sqrt(20.0);
      between[i] += side == 0 ? -third : third;
      Movement::OfSide& own = movements_[i].sides.at(side);
      raise_to(own.noise, std::abs(third));
      if (line.is_fine()) raise_to(own.sensitivity, smooth_slope(points) / fine_step_ulps(number_));
    }
  }
  for (std::size_t i = 0; i < movements_.size(); ++i)
    raise_to(movements_[i].noise, std::abs(between[i]));
}

}  // namespace twinkern::pair
