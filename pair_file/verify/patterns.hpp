#pragma once

#include "pair_file/verify/difference.hpp"

// Each function here gives a sentence on what the failing values have in common, or "" where it
// finds nothing.
namespace twinkern::pair {

/// Tells where the failing values lie in the buffer. `indices` count values, and are in order.
std::string pattern_of_places(const std::vector<std::uint64_t>& indices, const Slot& slot);

/// Tells that one operand has computed NaN for the failing values.
std::string pattern_of_nan(const Differences& failed, const Operands& operands);

/// Tells that one operand left the failing values as they were, or holds the other's values at
/// other places.
std::string pattern_of_indexing(const Differences& failed, const Operands& operands);

/// Tells that one operand's failing values are all one number, or are the other's times or plus a
/// constant.
std::string pattern_of_arithmetic(const Differences& failed, const Operands& operands);

}  // namespace twinkern::pair
