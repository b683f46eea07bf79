#pragma once

#include <optional>

#include "core/util/text.hpp"

// These functions guess from a name alone what a number is for.
namespace twinkern::draft {

/// Gives 2 for the usual name of a size, 1 for a name that holds one, and 0 for any other. A name
/// such as "border_cols" or "num_steps" gives -1, since it counts something else.
int likeness_to_size(const std::string& name);
/// Gives 0 for a name such as "cols" or "width", 1 for "rows", and 2 for "depth".
std::optional<std::size_t> axis_named_by(const std::string& name);
bool names_offset(const std::string& name);
/// Tells whether this is a usual name for the side of a block, such as "BLOCK_SIZE" or "TILE_Y".
bool names_block_side(const std::string& name);
/// Gives the name in lower case, without affixes such as those of "d_input" and "input_gpu".
std::string stem_of_name(const std::string& name);

}  // namespace twinkern::draft
