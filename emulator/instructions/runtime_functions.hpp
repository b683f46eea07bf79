#pragma once

#include "emulator/decode/instruction.hpp"

namespace twinkern::emulator {

/// Emits a call of one of the functions that CUDA's driver supplies, behind `printf` and `assert`.
/// Refuses any other function that has no body.
void emit_runtime_function(Instruction& in, std::string_view name, const CallOp& call);

}  // namespace twinkern::emulator
