#pragma once

#include "benchmarks/mutation/functions.hpp"

namespace twinkern::mutation {

/// Fixes each token that decides whether a loop ends or whether a thread reaches a barrier, and all
/// that those are computed from, through variables, arguments and calls. Nothing can stop a kernel
/// that hangs on a GPU but the end of its process, and other runs share the card.
void fix_what_decides_termination(std::vector<Function>& functions);

}  // namespace twinkern::mutation
