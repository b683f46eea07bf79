#pragma once

#include "pair_file/verify/difference.hpp"

// Threads that take their places from an atomic counter write the same values in any order.
namespace twinkern::pair {

/// Tells whether the kernel source, or PTX, uses what an atomic addition returns.
bool uses_atomic_counter(const std::string& source);

/// Tells whether the values that differ are the same in both operands, but for their order and the
/// rounding of their last digits.
bool are_reordered(const Differences& differences, const Operands& operands);

/// Counts the values that differ within their first two digits.
std::size_t count_gross(const Differences& differences);

}  // namespace twinkern::pair
