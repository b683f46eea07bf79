#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

#include "pair_file/run/bound_case.hpp"

namespace twinkern::pair {

/// An Operand is one of the two sides in the comparison of a buffer.
struct Operand {
  std::string title;  ///< Examples of titles are "CUDA", "the first setting" and "y.npy".
  Values values;
  const Output* output = nullptr;  ///< The output is null for expected values.
  /// `rerun` gives the values of another run, or nothing where that run cannot be made. The
  /// function is empty for expected values, and for a case that is no longer on its device.
  std::function<std::optional<Values>(const Variation&)> rerun{};
  std::size_t launches = 1;    ///< So many launches made the values.
  const Side* side = nullptr;  ///< The side is null where no kernels are at hand.
};

/// The reference comes first.
using Operands = std::array<Operand, 2>;

/// A Difference is one value in which two operands differ.
struct Difference {
  std::uint64_t index = 0;
  /// The error is the second operand's value less the first's, and is NaN where either is NaN.
  double error = 0;
  double size = 0;  ///< The size is the larger of the two magnitudes.
  double ulp = 1;   ///< The ulp is that at `size`, and is 1 for integers.
  double allowed = 0;

  [[nodiscard]] bool passes() const { return std::abs(error) <= allowed; }
  [[nodiscard]] double ulps() const { return std::abs(error) / ulp; }
};

using Differences = std::vector<Difference>;

/// Lets every difference pass, and gives the most ulps of those that did not before.
inline double allow_all(Differences& differences) {
  double most = 0;
  for (Difference& each : differences) {
    if (!each.passes()) most = std::max(most, each.ulps());
    each.allowed = std::max(each.allowed, std::abs(each.error));
  }
  return most;
}

}  // namespace twinkern::pair
