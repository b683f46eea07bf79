#pragma once

#include <map>

#include "ptx_tools/ir/classes.hpp"
#include "runner/source/sources.hpp"

// These functions put each instruction of code with line information at a line of the user's. What
// was inlined from a compiler's own headers goes to the line that called it.
namespace twinkern {

struct PlacedInstruction {
  std::string opcode;
  std::string text{};
  source::Place place{};
  std::uint64_t number = 0;  ///< The number is the line in the PTX text, or the address in SASS.
  ptx::Class group{};        ///< Only PTX is classed.
  std::uint64_t executed = 0;
};

/// The instructions are by the symbols of the kernels.
using LineTable = std::map<std::string, std::vector<PlacedInstruction>>;

/// Each kernel has the instructions of the functions that it calls too.
LineTable ptx_line_table(const std::string& ptx, const Strings& kernels,
                         const source::Sources& sources);
/// Reads the output of `disassemble` or `disassemble_with_callers`.
LineTable sass_line_table(const std::string& listing, const source::Sources& sources);

/// Gives "LDG.E" for "@!P0 LDG.E R0, [R2]".
std::string sass_opcode(const std::string& instruction);

}  // namespace twinkern
