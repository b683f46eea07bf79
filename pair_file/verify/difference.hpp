#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

#include "pair_file/run/bound_case.hpp"

namespace twinkern::pair {

/// One side of a comparison of one buffer.
struct Operand {
  std::string title;  ///< "CUDA", "the first setting", "y.npy"
  Values values;
  const Output* output = nullptr;  ///< null for what is expected
  /// Gives the values of another run, or nothing where it cannot be made. It is empty for what is
  /// expected, and for a case that is no longer on its device.
  std::function<std::optional<Values>(const Variation&)> rerun{};
  std::size_t launches = 1;  ///< that made the values
};

/// The reference comes first.
using Operands = std::array<Operand, 2>;

/// A value in which two operands differ.
struct Difference {
  std::uint64_t index = 0;
  double error = 0;  ///< the second operand's value less the first's; NaN where one is NaN
  double size = 0;   ///< of the larger
  double ulp = 1;    ///< at that size; 1 for integers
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
