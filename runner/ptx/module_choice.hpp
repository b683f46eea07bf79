#pragma once

#include "runner/ptx/inputs.hpp"

// Which of the modules a command looks at, and against which.
namespace twinkern {

/// Drops the modules that have none of the chosen functions, `together` at a time. Throws
/// InputError for a pattern that fits no function.
void keep_chosen(std::vector<PtxInput>& inputs, const ptx::Selection& selection,
                 std::size_t together = 1);

/// Puts the inputs in pairs, one after the other: the modules of two operands, a workload's first
/// contender with each other one, or any two modules. Gives false, and leaves them, where they make
/// no pairs.
bool arrange_in_pairs(std::vector<PtxInput>& inputs);

/// A diff or a picture names the two of a pair by their contenders or languages, or else A and B.
std::array<std::string, 2> side_names(const PtxInput& a, const PtxInput& b);

}  // namespace twinkern
