#pragma once

#include "core/util/text.hpp"
#include "tests/emulator/oracle/form.hpp"

namespace twinkern::oracle {

/// Gives every text that a pattern stands for, where "(a|b|)" is a choice of "a", "b" or nothing.
Strings expand_choices(const std::string& pattern);

/// Gives the type that an opcode ends with.
Type last_type_of(const std::string& opcode);

/// Adds a plain form for each opcode of the pattern. `signature` lists the types of the output and
/// the inputs, where "T" is the opcode's last type and "W" has twice its width.
void add_plain_forms(std::vector<Form>& forms, const std::string& pattern,
                     const std::string& signature);

/// Adds the form with this name again for each constant, which replaces the input.
void add_constant_forms(std::vector<Form>& forms, const std::string& name, std::size_t input,
                        const Strings& constants);

}  // namespace twinkern::oracle
