#pragma once

#include "core/system/host.hpp"
#include "core/verify/verification.hpp"
#include "pair_file/verify/difference.hpp"

namespace twinkern::pair {

struct Matching {
  /// Twins are named as equals, since either may be the wrong one.
  bool are_twins = false;
  /// In the middle of a sequence, a value that neither operand has written yet is no difference.
  bool is_midway = false;
  /// A recording holds what the program's memory began with, which a replay may not know.
  bool is_recording = false;
};

/// Compares the second operand, which must be an output, with the first: value by value or by their
/// sums, and by the buffer's tolerance or else the default rule. A NaN equals only a NaN. `watch`
/// has timed all the measuring of rounding for this case so far.
Verification match(const Operands& operands, const Matching& how, const Stopwatch& watch);

/// Tells whether a buffer starts as a recorded program's did, rather than with stand-in values.
inline bool is_known_start(const Content& init) {
  return init.kind != Content::Kind::random && init.kind != Content::Kind::none;
}

/// Gives a failed verification where the output holds a NaN.
std::optional<Verification> find_nan(const Output& output);

/// Gives the first verification that failed, or else the one with the largest error, with the
/// scopes of all.
std::optional<Verification> combine(const std::vector<Verification>& verifications);

}  // namespace twinkern::pair
