#pragma once

#include "runner/draft/source_signatures.hpp"

namespace twinkern::draft {

struct DebugEntry {
  std::string symbol;
  std::vector<SourceParameter> parameters{};  ///< A variable has one, which describes it.
};

/// The entries are in the order of their lines in the source.
struct DebugInfo {
  std::vector<DebugEntry> functions{};
  std::vector<DebugEntry> variables{};
};

/// Reads the functions and variables that an ELF file's DWARF defines. Throws Unsupported where it
/// has none.
DebugInfo read_debug_info(std::string elf, Language language);

/// Gives an ELF file that has only the DWARF sections of this PTX. Their addresses are all 0.
std::string debug_sections_as_elf(const std::string& ptx);

}  // namespace twinkern::draft
