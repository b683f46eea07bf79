#include "runner/draft/signatures/debug_info.hpp"

#include <dwarf.h>
#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "core/util/errors.hpp"
#include "runner/draft/signatures/debug_types.hpp"

namespace twinkern::draft {
namespace {

void collect_definitions(const Dwarf_Die& scope, std::vector<Dwarf_Die>& definitions) {
  for (Dwarf_Die die : children_of(scope)) {
    const int tag = dwarf_tag(&die);
    if (tag == DW_TAG_namespace) collect_definitions(die, definitions);
    if (tag == DW_TAG_variable ||
        (tag == DW_TAG_subprogram && dwarf_hasattr(&die, DW_AT_low_pc) != 0))
      definitions.push_back(die);
  }
}

std::string symbol_of_entry(const Dwarf_Die& die) {
  for (const unsigned name : {DW_AT_linkage_name, DW_AT_MIPS_linkage_name}) {
    if (std::string symbol = text_attribute(die, name); !symbol.empty()) return symbol;
  }
  return text_attribute(die, DW_AT_name);
}

void add_parameters(const Dwarf_Die& function, Language language, DebugEntry& entry) {
  for (Dwarf_Die child : children_of(function)) {
    if (dwarf_tag(&child) == DW_TAG_formal_parameter)
      entry.parameters.push_back(describe_parameter(child, language));
  }
}

}  // namespace

DebugInfo read_debug_info(std::string elf, Language language) {
  elf_version(EV_CURRENT);
  const std::unique_ptr<Elf, decltype(&elf_end)> file(elf_memory(elf.data(), elf.size()), elf_end);
  const std::unique_ptr<Dwarf, decltype(&dwarf_end)> dwarf(
      file ? dwarf_begin_elf(file.get(), DWARF_C_READ, nullptr) : nullptr, dwarf_end);
  if (!dwarf) {
    throw Unsupported(
        fmt::format("the compiler's debug information cannot be read: {}", dwarf_errmsg(-1)));
  }
  std::vector<Dwarf_Die> definitions;
  Dwarf_CU* unit = nullptr;
  for (Dwarf_Die root;
       dwarf_get_units(dwarf.get(), unit, &unit, nullptr, nullptr, &root, nullptr) == 0;)
    collect_definitions(root, definitions);
  std::ranges::stable_sort(definitions, {}, [](const Dwarf_Die& die) {
    return std::pair(number_attribute(die, DW_AT_decl_file),
                     number_attribute(die, DW_AT_decl_line));
  });
  DebugInfo info;
  for (Dwarf_Die die : definitions) {
    if (dwarf_tag(&die) == DW_TAG_variable) {
      info.variables.push_back({symbol_of_entry(die), {describe_parameter(die, language)}});
    } else {
      add_parameters(die, language, info.functions.emplace_back(DebugEntry{symbol_of_entry(die)}));
    }
  }
  return info;
}

}  // namespace twinkern::draft
