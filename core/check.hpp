#pragma once

#include <cmath>
#include <cstdint>
#include <string>

namespace twinkern {

/// The outcome of comparing a case's output with its reference.
struct Check {
  double error = 0;  ///< NaN where the output held one
  double tolerance = 0;
  std::string scope{};  ///< what was compared: "every cell after 16 steps"
  std::string worst{};  ///< where the largest error lies, with both values

  [[nodiscard]] bool passed() const { return error <= tolerance; }
};

/// Finds the largest absolute error. A NaN counts as larger than any number.
struct WorstError {
  double error = 0;
  double value = 0;
  double expected = 0;
  std::uint64_t index = 0;

  void add(double new_value, double new_expected, std::uint64_t new_index) {
    const double difference = std::abs(new_value - new_expected);
    if (difference <= error || std::isnan(error)) return;
    *this = {difference, new_value, new_expected, new_index};
  }
};

}  // namespace twinkern
