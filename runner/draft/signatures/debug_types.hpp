#pragma once

#include <elfutils/libdw.h>

#include "runner/draft/source_signatures.hpp"

namespace twinkern::draft {

std::vector<Dwarf_Die> children_of(Dwarf_Die die);
/// An attribute that the entry lacks gives "" or nothing.
std::string text_attribute(Dwarf_Die die, unsigned name);
std::optional<std::uint64_t> number_attribute(Dwarf_Die die, unsigned name);

/// Describes a function's parameter, or a variable.
SourceParameter describe_parameter(Dwarf_Die die, Language language);

}  // namespace twinkern::draft
