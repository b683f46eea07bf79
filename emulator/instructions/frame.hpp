#pragma once

#include "emulator/decode/instruction.hpp"

// These ops reach the running call's local variables, whose offsets were checked when decoding.
namespace twinkern::emulator {

/// Emits an op that sets its operand 0 to the address of the local variable at this offset.
void emit_frame_address(Instruction& in, std::uint64_t offset);
/// Emits an op that stores a register or a constant in a local variable, or, where the role is
/// `written`, loads the register from it.
void emit_frame_copy(Instruction& in, Operand value, Role role, std::uint32_t offset);

}  // namespace twinkern::emulator
