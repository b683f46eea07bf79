#pragma once

#include "pair_file/verify/difference.hpp"

namespace twinkern::pair {

/// One rerun of a race, or of a changing order, may repeat the first by chance.
inline constexpr int reruns_to_see_drift = 8;

/// A Movement tells how far one value has been seen to move by rounding alone, in its ulps.
struct Movement {
  struct OfSide {
    /// The value moves this far for a change of one ulp in each real input.
    float sensitivity = 0;
    /// The noise is that of the side's roundings, along the lines of disturbed inputs.
    float noise = 0;
    /// The reach is the further of the value's moves with all rounding up and all rounding down.
    float reach = 0;
    float span = 0;   ///< The span lies between the results of rounding up and of rounding down.
    float drift = 0;  ///< Plain reruns moved the value at most this far.
  };
  std::array<OfSide, 2> sides{};
  /// The noise is that of the sides' difference, in which their common kinks and curvature cancel.
  float noise = 0;
  /// `off_centre` is twice the distance of the sides' difference from its middle between rounding
  /// up and down.
  float off_centre = 0;

  [[nodiscard]] double sum_of(float OfSide::* part) const {
    return double{sides[0].*part} + sides[1].*part;
  }
  [[nodiscard]] double most_of(float OfSide::* part) const {
    return std::max(sides[0].*part, sides[1].*part);
  }
  [[nodiscard]] bool repeats() const { return most_of(&OfSide::drift) == 0; }
};

/// A RoundingMeasure runs both operands again in several ways, and notes what happens to the values
/// that differ.
class RoundingMeasure {
 public:
  RoundingMeasure(const Operands& operands, const Differences& differences, Number number);

  [[nodiscard]] const Movement& at(std::size_t index) const { return movements_[index]; }
  [[nodiscard]] bool can_rerun(std::size_t side) const { return bool(operands_.at(side).rerun); }
  [[nodiscard]] bool has_switched(std::size_t side) const { return has_switched_.at(side); }
  [[nodiscard]] std::uint64_t lines() const { return lines_; }
  /// Tells whether every value has come out the same in the reruns so far.
  [[nodiscard]] bool repeats() const { return std::ranges::all_of(movements_, &Movement::repeats); }

  /// Where `switch_rounding` could not switch a kernel's rounding, gives the reason why a small
  /// error cannot be judged.
  [[nodiscard]] std::optional<std::string> why_unmeasured() const;

  void repeat();
  void switch_rounding();
  /// Follows one more line of disturbed inputs, in four steps. Third differences along it take out
  /// what changes smoothly and leave the rounding errors, as in More and Wild, "Estimating
  /// Computational Noise" (2011). The undisturbed run is no point of the line, so that a fault at
  /// one exact input, such as < for <=, cannot pass for noise.
  void follow_line();
  /// Counts, for each value, at how many of `inputs` nearby inputs the sides differ in the same
  /// way.
  [[nodiscard]] std::vector<int> count_recurrences(int inputs) const;

 private:
  /// Gives each value's change from the judged run. A change that is not finite tells nothing, and
  /// counts as 0.
  [[nodiscard]] std::optional<std::vector<double>> changes(std::size_t side,
                                                           const Variation& variation) const;

  const Operands& operands_;
  const Differences& differences_;
  Number number_;
  std::vector<Movement> movements_;
  std::array<bool, 2> has_switched_{};
  std::uint64_t lines_ = 0;
};

}  // namespace twinkern::pair
