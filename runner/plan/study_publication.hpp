#pragma once

#include "core/results/publication.hpp"
#include "core/util/toml_table.hpp"

namespace twinkern {

/// `table` is a study's [published] table.
Publication read_publication(const TomlTable& table);

}  // namespace twinkern
