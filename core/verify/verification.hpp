#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <string>

namespace twinkern {

/// A Mismatch tells where a buffer differs from what it was compared with. The values are text, to
/// keep every digit.
struct Mismatch {
  std::string buffer;
  /// The buffer was compared with another case ("OpenCL's"), a named file or "the guard zone".
  std::string against;
  std::uint64_t index = 0;  ///< The index is that of the first element that differs.
  std::string value{};
  std::string expected{};
  std::uint64_t count = 0;  ///< `count` values differ, out of `of`.
  std::uint64_t of = 0;
  double max_ulps = 0;
  /// The pattern is a sentence on what the values that differ have in common.
  std::string pattern{};
  std::string launch{};  ///< In a sequence, the values first differ after this launch.
  std::string next{};    ///< The command `next` is the most likely to show the cause.
  /// The buffer differs from that of this other contender, where it was compared with one.
  std::string contender{};
  bool is_overrun = false;  ///< The values that differ are those of a guard zone.
};

/// A Verification is the outcome of comparing a case's output with its reference.
struct Verification {
  double error = 0;  ///< The error is NaN where the output held a NaN.
  double tolerance = 0;
  std::string scope{};  ///< The scope tells what was compared, as in "every cell after 16 steps".
  std::string worst{};  ///< The text tells where the largest error lies, with both values.
  std::optional<Mismatch> mismatch{};
  /// The error and the tolerance have this unit, such as "absolute" or "relative".
  std::string unit{};
  /// Where an absolute error is better told in ulps, `ulp` is the size of one at the worst value.
  /// Otherwise it is 0.
  double ulp = 0;
  /// Where nothing follows from a pass, `inconclusive` gives the reason. Such a case is recorded as
  /// not verified.
  std::string inconclusive{};

  [[nodiscard]] bool passed() const { return error <= tolerance; }
  [[nodiscard]] double shown_error() const { return ulp > 0 ? error / ulp : error; }
  /// Gives the error or the tolerance with its unit, as in "3 ulps" or "1.2e-07 relative".
  [[nodiscard]] std::string in_unit(double amount) const;
};

/// An OutputChange tells how far an experiment has moved the outputs of a contender.
struct OutputChange {
  bool is_same = true;
  double largest = 0;  ///< The largest change is a share of its buffer's largest value.
  double typical = 0;  ///< This is the norm of a buffer's changes over that of its values.
};

/// Gives text such as "1 ulp" or "40960 ulps".
std::string format_ulps(double ulps);

/// WorstError keeps the largest absolute error. A NaN counts as larger than any number.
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
