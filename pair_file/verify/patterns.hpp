#pragma once

#include "pair_file/verify/difference.hpp"

// What the values that fail have in common. Each gives a sentence, or nothing where none holds.
namespace twinkern::pair {

/// Where they lie in the buffer. `indices` count values, in order.
std::string pattern_of_places(const std::vector<std::uint64_t>& indices, const Slot& slot);

/// That one side has computed NaN for them.
std::string pattern_of_nan(const Differences& failed, const Operands& operands);

/// That one side left them as they were, or holds the other side's values at other places.
std::string pattern_of_indexing(const Differences& failed, const Operands& operands);

/// That one side's are one number, or the other's times a constant or plus one.
std::string pattern_of_arithmetic(const Differences& failed, const Operands& operands);

}  // namespace twinkern::pair
