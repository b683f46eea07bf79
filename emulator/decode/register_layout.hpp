#pragma once

#include "emulator/code/op.hpp"

namespace twinkern::emulator {

/// Replaces the numbers of a function's registers by offsets, and returns the bytes that a warp
/// needs for them. Compilers use a register once, so registers share storage wherever a value lives
/// within one basic block. That keeps an unrolled kernel's registers in the host's cache.
std::uint32_t lay_out_registers(std::vector<OpDetails>& ops, std::uint32_t registers);

}  // namespace twinkern::emulator
