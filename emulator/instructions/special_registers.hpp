#pragma once

#include "emulator/decode/instruction.hpp"

namespace twinkern::emulator {

/// Emits an op that sets its operand 0 to a register such as %tid.x. Returns false for any other
/// name.
bool emit_special_register(Instruction& in, std::string_view name);

}  // namespace twinkern::emulator
