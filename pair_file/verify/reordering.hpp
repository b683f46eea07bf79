#pragma once

#include "pair_file/verify/difference.hpp"

// Threads that take their places from an atomic counter write the same values in any order.
namespace twinkern::pair {

/// Tells whether the side's source or PTX, or one of its headers, uses what an atomic addition
/// returns.
bool uses_atomic_counter(const Side& side);

/// Runs the operands again, and tells whether any of the values that differ comes out
/// otherwise.
bool changes_between_runs(const Differences& differences, const Operands& operands);

/// Tells whether the values that differ are the same in both operands, but for their order and the
/// rounding of their last digits.
bool are_reordered(const Differences& differences, const Operands& operands);

/// Counts the values that differ within their first two digits.
std::size_t count_gross(const Differences& differences);

}  // namespace twinkern::pair
