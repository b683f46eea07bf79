#pragma once

#include "emulator/instructions/lanewise.hpp"

// `setp` and `set` treat the truth of a comparison alike, whatever type they compare.
namespace twinkern::emulator {

/// Says whether the instruction is a `setp` with one destination and no boolean operator. Nearly
/// all are, so a family emits these itself, with `emit_vectorised`.
bool is_plain_setp(const Instruction& in);

/// Takes two sources as zero-extended bits. Bit 0 of the result is the comparison's truth, and bit
/// 1 is that of the upper halves of a packed type.
using Comparison = std::function<unsigned(std::uint64_t, std::uint64_t)>;

/// Both functions take the boolean operator and all the operands, and emit the op. The caller has
/// taken the types and the other modifiers.
void emit_setp(Instruction& in, Type source, Comparison compare);
void emit_set(Instruction& in, Type result, Type source, Comparison compare);

}  // namespace twinkern::emulator
