#pragma once

#include <fmt/core.h>

#include "core/util/errors.hpp"
#include "ptx_tools/parse/lexer.hpp"

namespace twinkern::emulator {

/// Throws Unsupported, for what may be sound PTX that the emulator does not run.
[[noreturn]] inline void refuse_at(std::uint32_t line, const std::string& what) {
  throw Unsupported(fmt::format(
      "the emulator does not run {}, at line {} of the PTX; run it on a GPU", what, line));
}

/// Throws CompileError, for what no assembler would take.
[[noreturn]] inline void reject_at(std::uint32_t line, const std::string& why) {
  throw CompileError(fmt::format("line {} of the PTX: {}", line, why));
}

/// Calls `read`, which reads a part of a statement that the parser keeps as text.
template <class Read>
auto read_at(std::uint32_t line, std::string_view text, const Read& read) {
  try {
    return read();
  } catch (const ptx::SyntaxError&) {
    refuse_at(line, fmt::format("'{}'", text.substr(0, 60)));
  }
}

}  // namespace twinkern::emulator
