#pragma once

#include <string_view>

#include "ptx_tools/ir/opcodes.hpp"

namespace twinkern::ptx {

/// SASS has no class `address`, since the text does not tell which half of a register pair leads to
/// an address. `bytes` is set only for a load, store or atomic.
OpcodeInfo describe_sass_opcode(std::string_view opcode);

/// Returns how many consecutive registers a result takes, starting with the register that is named.
std::uint32_t result_registers(std::string_view opcode, const OpcodeInfo& info);

}  // namespace twinkern::ptx
