#pragma once

#include "emulator/decode/instruction.hpp"

// Each family of instructions is one file. Its function returns false, and takes nothing, for an
// instruction that is not its own.
namespace twinkern::emulator {

bool decode_move(Instruction& in);
bool decode_load_store(Instruction& in);
bool decode_atomic(Instruction& in);
bool decode_async_copy(Instruction& in);
bool decode_texture(Instruction& in);
bool decode_control(Instruction& in);
bool decode_barrier(Instruction& in);

inline constexpr std::array families{
    decode_move,        //
    decode_load_store,  //
    decode_atomic,      //
    decode_async_copy,  //
    decode_texture,     //
    decode_control,     //
    decode_barrier,     //
};

}  // namespace twinkern::emulator
