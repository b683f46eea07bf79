#pragma once

#include "pair_file/run/output.hpp"

namespace twinkern::pair {

/// The outputs whose agreement shows little: those unchanged, all zeros, infinite or hardly
/// written.
struct EmptyOutputs {
  Strings reasons{};
  /// They outweigh the others, so that a pass verifies nothing.
  bool prevail = false;
};

EmptyOutputs find_empty_outputs(const Outputs& outputs);

}  // namespace twinkern::pair
