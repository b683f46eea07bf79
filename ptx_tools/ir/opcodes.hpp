#pragma once

#include <algorithm>
#include <string_view>

#include "ptx_tools/ir/classes.hpp"

// What a PTX opcode says by itself.
namespace twinkern::ptx {

/// "ld" of "ld.global.f64"
inline std::string_view root_of(std::string_view opcode) {
  return {opcode.begin(), std::find(opcode.begin(), opcode.end(), '.')};
}

/// Calls `visit` with each modifier, without its dot.
template <class Visit>
void for_each_modifier(std::string_view opcode, const Visit& visit) {
  for (std::string_view part = root_of(opcode); part.size() < opcode.size();) {
    opcode.remove_prefix(part.size() + 1);
    visit(part = root_of(opcode));
  }
}

bool has_modifier(std::string_view opcode, std::string_view modifier);

/// Of a type such as "f16x2" or "pred"; 0 for any other word.
std::uint32_t type_bits(std::string_view type);
bool is_float_type(std::string_view type);
/// The last modifier that is a type, or "".
std::string_view type_of(std::string_view opcode);
/// 4 for .v4, and 1 without such a modifier.
std::uint32_t vector_length(std::string_view opcode);

/// What becomes of the registers of the first operand.
enum class Effect : std::uint8_t { reads, writes, may_write };

struct OpcodeInfo {
  Class group;  ///< never `address` for plain arithmetic, which depends on how a result is used
  Effect effect = Effect::may_write;
  std::uint32_t bytes = 0;  ///< that one thread loads or stores
};

OpcodeInfo describe_opcode(std::string_view opcode);

}  // namespace twinkern::ptx
