#pragma once

#include "emulator/decode/instruction.hpp"

// These functions take the bits of any real type to a double and back. Given a packed type, such as
// f16x2 or e4m3x2, they deal with one of its elements.
namespace twinkern::emulator {

/// Gives the width of one element, which is 16 for f16x2.
unsigned element_bits(Type type);

/// Gives the exact value, and ignores the bits above the element's and the 13 lowest of a tf32.
double real_value(Type scalar, std::uint64_t bits);

/// Rounds once, however the host's arithmetic is rounding. A NaN stays as it is in f64, and in any
/// other type becomes the one that has every bit but the sign. The type e4m3x2 has no infinity, so
/// it takes its largest number for anything greater.
std::uint64_t rounded_bits(Type scalar, double value, RoundingMode mode);

double least_normal(Type scalar);
double largest_finite(Type scalar);

/// Gives a zero of the same sign for a subnormal number.
std::uint64_t flushed_bits(Type scalar, std::uint64_t bits);

/// Is add.rn for f16 or bf16, which keeps subnormal numbers.
std::uint64_t add_narrow(Type scalar, std::uint64_t a, std::uint64_t b);

}  // namespace twinkern::emulator
