#pragma once

#include "emulator/instructions/lanewise.hpp"
#include "emulator/instructions/real_formats.hpp"

// The rarer forms compute with doubles, which hold the value of every real type exactly.
namespace twinkern::emulator {

inline bool is_f16(Type type) { return type == Type::f16 || type == Type::f16x2; }
inline bool is_bf16(Type type) { return type == Type::bf16 || type == Type::bf16x2; }
inline bool is_half(Type type) { return is_f16(type) || is_bf16(type); }
inline unsigned element_count(Type type) { return bits_of(type) / element_bits(type); }

inline bool ends_with_real_type(const Instruction& in) {
  return is_real(in.last_type().value_or(Type::pred));
}
inline bool is_approximate(const Instruction& in) { return in.has("approx") || in.has("full"); }

/// Takes the type of an arithmetic instruction.
Type take_real_type(Instruction& in);
/// Takes .ftz where the type may have it.
bool take_ftz(Instruction& in, Type type);
/// Appends a destination and so many sources, all of one type.
void append_operands(Instruction& in, Type type, std::size_t sources);

/// A RealFlavour is a type with the modifiers that say how its values are read and written.
struct RealFlavour {
  Type type;
  bool flushes = false;
  bool saturates = false;
  bool is_rectified = false;  ///< The instruction has .relu.
  bool stays_finite = false;
  RoundingMode rounding = RoundingMode::nearest;

  /// Element 0 lies in the lowest bits.
  [[nodiscard]] double read(std::uint64_t bits, unsigned element = 0) const;
  /// Gives the bits of one element, in their place.
  [[nodiscard]] std::uint64_t write(double value, unsigned element = 0) const;
};

/// This holds one element of each source.
using Elements = std::array<double, 3>;

/// Emits an op that computes each element of each active lane, from at most three sources.
void emit_per_element(Instruction& in, const RealFlavour& flavour,
                      std::function<double(const Elements&)> compute);

}  // namespace twinkern::emulator
