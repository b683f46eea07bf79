#pragma once

#include "runner/ptx/inputs.hpp"

namespace twinkern {

/// Drops the modules that have none of the chosen functions. Each run of `together` modules is kept
/// or dropped as a whole. Throws InputError for a pattern that fits no function.
void keep_chosen(std::vector<PtxInput>& inputs, const ptx::Selection& selection,
                 std::size_t together = 1);

/// Reorders the inputs into adjacent pairs: the modules of two operands, a workload's first
/// contender with each other one, or any two modules. Returns false, and changes nothing, where the
/// inputs make no pairs.
bool arrange_in_pairs(std::vector<PtxInput>& inputs);

/// A diff or a picture names the two sides by their contenders or languages, or else A and B.
std::array<std::string, 2> side_names(const PtxInput& a, const PtxInput& b);

}  // namespace twinkern
