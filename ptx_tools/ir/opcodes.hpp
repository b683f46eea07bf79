#pragma once

#include <algorithm>
#include <string_view>

#include "ptx_tools/ir/classes.hpp"

// These functions tell what follows from a PTX opcode alone, without its operands.
namespace twinkern::ptx {

/// Returns "ld" for "ld.global.f64".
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

/// Returns the width of a type such as "f16x2" or "pred", and 0 for any other word.
std::uint32_t type_bits(std::string_view type);
bool is_float_type(std::string_view type);
/// Returns the last modifier that is a type, or "".
std::string_view type_of(std::string_view opcode);
/// Returns 4 for an opcode with .v4, and 1 for an opcode without a vector modifier.
std::uint32_t vector_length(std::string_view opcode);

/// An Effect says what an instruction does to the registers of its first operand.
enum class Effect : std::uint8_t { reads, writes, may_write };

struct OpcodeInfo {
  /// Plain arithmetic is never classed as `address` here, since that depends on its result's use.
  Class group;
  Effect effect = Effect::may_write;
  std::uint32_t bytes = 0;  ///< `bytes` is what one thread loads or stores.
};

OpcodeInfo describe_opcode(std::string_view opcode);

}  // namespace twinkern::ptx
