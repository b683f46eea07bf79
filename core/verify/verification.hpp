#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <string>

namespace twinkern {

/// Where a buffer differs from what it was compared with. The values are text, to keep every digit.
struct Mismatch {
  std::string buffer;
  std::string against;      ///< "OpenCL", a file's name, "the guard zone"
  std::uint64_t index = 0;  ///< of the first element that differs
  std::string value{};
  std::string expected{};
  std::uint64_t count = 0;  ///< of the values that differ
  std::uint64_t of = 0;
  double max_ulps = 0;
  std::string pattern{};  ///< what the values that differ have in common, as a sentence
  std::string launch{};   ///< the first of a sequence after which they differ
  std::string next{};     ///< the command that is most likely to show the cause
  /// Where a pair file lists its contenders, this is the label of the one that it differs from.
  std::string contender{};
  bool is_overrun = false;  ///< The values that differ are those of a guard zone.
};

/// The outcome of comparing a case's output with its reference.
struct Verification {
  double error = 0;  ///< NaN where the output held one
  double tolerance = 0;
  std::string scope{};  ///< what was compared: "every cell after 16 steps"
  std::string worst{};  ///< where the largest error lies, with both values
  std::optional<Mismatch> mismatch{};
  std::string unit{};  ///< of the error and the tolerance: "absolute" or "relative"
  /// The size of an ulp at the worst value, where an absolute error is better told in those.
  double ulp = 0;
  /// Why nothing follows from its passing. Such a case is recorded as not verified.
  std::string inconclusive{};

  [[nodiscard]] bool passed() const { return error <= tolerance; }
  [[nodiscard]] double shown_error() const { return ulp > 0 ? error / ulp : error; }
  /// The error or the tolerance with its unit: "3 ulps", "1.2e-07 relative".
  [[nodiscard]] std::string in_unit(double amount) const;
};

/// "1 ulp", "40960 ulps"
std::string format_ulps(double ulps);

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
