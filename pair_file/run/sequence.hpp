#pragma once

#include "pair_file/run/layout.hpp"

namespace twinkern::pair {

/// Runs those of the layout's steps that have not run yet, and tells whether the flag is all zeros.
using FlagTest = std::function<bool(const Region& flag)>;

/// Replaces the layout's steps by those of its side's sequence, and adds the slots and signatures
/// that they need. Without `is_clear`, a loop with `until` makes one pass.
void unroll(Layout& layout, const FlagTest& is_clear = {});

}  // namespace twinkern::pair
