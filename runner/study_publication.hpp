#pragma once

#include "core/publication.hpp"
#include "runner/toml_table.hpp"

namespace twinkern {

/// A study's [published] table.
Publication read_publication(const TomlTable& table);

}  // namespace twinkern
