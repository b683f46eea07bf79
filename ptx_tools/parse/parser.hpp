#pragma once

#include "ptx_tools/parse/lexer.hpp"
#include "ptx_tools/parse/module.hpp"

namespace twinkern::ptx {

/// Reads PTX 1.4 to 9.x. It checks the syntax alone, and keeps opcodes and directives that it does
/// not know. Throws SyntaxError.
Module parse(std::string text);

}  // namespace twinkern::ptx
