#pragma once

#include "emulator/code/op.hpp"

namespace twinkern::emulator {

/// Puts a function's ops into the order that `KernelCode::ops` describes, and adds the branches
/// that this needs. Each loop gets one backward branch, at its end. Targets are indices of ops,
/// before and after. The last op must not fall through.
std::vector<OpDetails> in_flow_order(std::vector<OpDetails> ops);

}  // namespace twinkern::emulator
