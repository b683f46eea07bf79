#pragma once

#include "pair_file/verify/rounding_rule.hpp"

namespace twinkern::pair {

/// Lets the failing differences pass where rounding alone has tipped them over a threshold, as in a
/// pixel that is rounded, a nearest neighbour, or the count of a bin. Either all of them pass or
/// none does. The pass is inconclusive where they may also be a fault.
RoundingFinding allow_for_thresholds(Differences& differences, const Operands& operands,
                                     Number number, const ValueCounts& counts);

}  // namespace twinkern::pair
