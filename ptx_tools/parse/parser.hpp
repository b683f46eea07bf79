#pragma once

#include "ptx_tools/parse/lexer.hpp"
#include "ptx_tools/parse/module.hpp"

namespace twinkern::ptx {

/// Parses PTX 1.4 to 9.x. Only the syntax must be right: unknown opcodes and directives are kept.
/// The caller must have passed a file's bytes through `decode_text`. Throws SyntaxError.
Module parse(std::string text);

}  // namespace twinkern::ptx
