#pragma once

#include "core/system/host.hpp"
#include "pair_file/verify/difference.hpp"

// docs/method/verification.md describes this default rule of verification.
namespace twinkern::pair {

/// Reals that differ by no more than this many ulps need not be given to the rule.
inline constexpr double negligible_ulps = 2;
/// Two sound libraries' functions differ by about this many ulps, so such a difference passes
/// without a measurement.
inline constexpr double least_allowed_ulps = 4;

struct ValueCounts {
  std::uint64_t all = 0;
  std::uint64_t unequal = 0;  ///< A value is unequal however little it differs.

  /// Rounding may tip one value in so many over a threshold.
  static constexpr std::uint64_t values_per_tipped = 200;

  [[nodiscard]] bool are_few(std::uint64_t count) const { return values_per_tipped * count <= all; }
};

struct RoundingFinding {
  std::string cause{};         ///< The cause is a sentence on a failure that no single value shows.
  std::string inconclusive{};  ///< Where a pass says nothing, `inconclusive` gives the reason.
};

/// Sets what each difference is allowed, running the operands again where it must. Once `watch` has
/// run for 20 s, only the fewest runs that the rule needs are made.
RoundingFinding allow_for_rounding(Differences& differences, const Operands& operands,
                                   Number number, const ValueCounts& counts,
                                   const Stopwatch& watch);

}  // namespace twinkern::pair
