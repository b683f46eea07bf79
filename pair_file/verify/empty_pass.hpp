#pragma once

#include "pair_file/run/output.hpp"

namespace twinkern::pair {

/// The agreement of an output shows little where it is unchanged, all zeros, infinite or hardly
/// written.
struct EmptyOutputs {
  Strings reasons{};
  /// Where the empty outputs outweigh the others, a pass verifies nothing.
  bool prevail = false;
};

EmptyOutputs find_empty_outputs(const Outputs& outputs);

}  // namespace twinkern::pair
