#pragma once

#include "emulator/decode/instruction.hpp"

namespace twinkern::emulator {

/// Decodes the rest of `cp.async.mbarrier.arrive`, whose copies an earlier op has completed.
void decode_arrival_of_copies(Instruction& in);

}  // namespace twinkern::emulator
