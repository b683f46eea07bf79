#pragma once

#include "emulator/decode/instruction.hpp"

// Each family of instructions is one file. Its function returns false, and takes nothing, for an
// instruction that is not its own.
namespace twinkern::emulator {

bool decode_move(Instruction& in);
bool decode_integer_arithmetic(Instruction& in);
bool decode_integer_products(Instruction& in);
bool decode_bit_logic(Instruction& in);
bool decode_bit_field(Instruction& in);
bool decode_selection(Instruction& in);
bool decode_video(Instruction& in);
bool decode_load_store(Instruction& in);
bool decode_atomic(Instruction& in);
bool decode_async_copy(Instruction& in);
bool decode_texture(Instruction& in);
bool decode_control(Instruction& in);
bool decode_barrier(Instruction& in);
bool decode_memory_barrier(Instruction& in);
bool decode_real_arithmetic(Instruction& in);
bool decode_half_arithmetic(Instruction& in);
bool decode_real_selection(Instruction& in);
bool decode_real_comparison(Instruction& in);
bool decode_approximation(Instruction& in);
bool decode_conversion(Instruction& in);
bool decode_collective(Instruction& in);
bool decode_matrix_move(Instruction& in);
bool decode_matrix_product(Instruction& in);

inline constexpr std::array families{
    decode_move,                //
    decode_integer_arithmetic,  //
    decode_integer_products,    //
    decode_bit_logic,           //
    decode_bit_field,           //
    decode_selection,           //
    decode_video,               //
    decode_load_store,          //
    decode_atomic,              //
    decode_async_copy,          //
    decode_texture,             //
    decode_control,             //
    decode_barrier,             //
    decode_memory_barrier,      //
    decode_real_arithmetic,     //
    decode_half_arithmetic,     //
    decode_real_selection,      //
    decode_real_comparison,     //
    decode_approximation,       //
    decode_conversion,          //
    decode_collective,          //
    decode_matrix_move,         //
    decode_matrix_product,      //
};

}  // namespace twinkern::emulator
