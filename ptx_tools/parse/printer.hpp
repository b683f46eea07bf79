#pragma once

#include "ptx_tools/parse/lexer.hpp"
#include "ptx_tools/parse/module.hpp"

namespace twinkern::ptx {

/// PTX that means what the module's text meant: one statement a line, without comments.
std::string print(const Module& module);

/// Whether a blank is printed between two tokens that follow each other in one text.
bool is_spaced(const Token& before, const Token& token);

/// With its modifiers, and without any blanks before them.
std::string opcode_of(const Module& module, const Statement& instruction);

}  // namespace twinkern::ptx
