#pragma once

#include "core/device/compiler.hpp"
#include "core/results/check_result.hpp"

namespace twinkern {

/// Gives the whole text of the place's file, or "" where there is none. The name that a tool gave
/// the file is replaced by the one that the user knows.
std::string read_source_of(SourcePlace& place, const Program& program, Language language);

/// Adds the text of the place's line, and names its file as `read_source_of` does.
void add_source_text(SourcePlace& place, const Program& program, Language language);

}  // namespace twinkern
