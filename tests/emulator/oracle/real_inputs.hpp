#pragma once

#include <initializer_list>

#include "tests/emulator/oracle/form.hpp"

// The families of forms with real numbers share these ways of making opcodes and inputs.
namespace twinkern::oracle {

using Choices = std::vector<std::string>;

inline const Choices real_roundings{".rn", ".rz", ".rm", ".rp"};
inline const Choices optional_ftz{"", ".ftz"};
inline const Choices optional_sat{"", ".sat"};

/// Gives every text that joins one choice from each list.
Choices joined_choices(std::initializer_list<Choices> lists);

/// Gives the form of an opcode whose operands all have the type that it ends with.
Form uniform_form(const std::string& opcode, std::size_t sources);

/// Gives a number from -1 to 1, with 24 random bits.
double random_fraction(const Case& one, std::uint64_t draw);
int random_between(const Case& one, std::uint64_t draw, int least, int greatest);

/// Gives a value of the type that has the nearest number in each element.
std::uint64_t in_each_element(Type type, double value);

}  // namespace twinkern::oracle
