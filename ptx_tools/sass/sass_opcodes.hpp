#pragma once

#include <string_view>

#include "ptx_tools/ir/opcodes.hpp"

namespace twinkern::ptx {

/// SASS has no class `address`: which half of a register pair leads to an address cannot be told
/// from the text. `bytes` is that of a load, store or atomic.
OpcodeInfo describe_sass_opcode(std::string_view opcode);

/// The registers that a result takes, from the one that is named on.
std::uint32_t result_registers(std::string_view opcode, const OpcodeInfo& info);

}  // namespace twinkern::ptx
