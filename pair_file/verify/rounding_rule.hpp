#pragma once

#include "core/system/host.hpp"
#include "pair_file/verify/difference.hpp"

// The default rule of verification. docs/verification.md gives it in words.
namespace twinkern::pair {

/// Reals that differ by no more than this need not be given to the rule.
inline constexpr double negligible_ulps = 2;
/// Two sound libraries' functions differ by about this much, so it passes without a measurement.
inline constexpr double least_allowed_ulps = 4;

/// How many of the compared values there are, of each kind.
struct Census {
  std::uint64_t all = 0;
  std::uint64_t unequal = 0;  ///< by however little

  /// As few as rounding may tip over a threshold.
  [[nodiscard]] bool are_few(std::uint64_t count) const { return 200 * count <= all; }
};

struct RoundingFinding {
  std::string cause{};         ///< of a failure that no single value shows, as a sentence
  std::string inconclusive{};  ///< why a pass says nothing
};

/// Sets what each difference is allowed, running the operands again where it must. Once `watch` has
/// run for 20 s, it takes no more runs than the fewest that it needs.
RoundingFinding allow_for_rounding(Differences& differences, const Operands& operands,
                                   Number number, const Census& census, const Stopwatch& watch);

}  // namespace twinkern::pair
