#pragma once

#include "ptx_tools/parse/lexer.hpp"
#include "ptx_tools/parse/module.hpp"

namespace twinkern::ptx {

/// Returns PTX that means the same as the module's text, with one statement a line and no comments.
std::string print(const Module& module);

/// Returns whether a blank is printed between two tokens that follow each other in one text.
bool is_spaced(const Token& before, const Token& token);

/// Returns the opcode with its modifiers, and without any blanks between them.
std::string opcode_of(const Module& module, const Statement& instruction);

}  // namespace twinkern::ptx
