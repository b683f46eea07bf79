#pragma once

#include "runner/pairing/sequence.hpp"

namespace twinkern::pairing {

struct LaunchLines {
  Strings buffer_names{};  ///< Each version has its name here.
  Strings arguments{};     ///< These are the lines of all arguments other than buffers.
  Strings launches{};
  bool has_shared_values = false;  ///< The second side gets a value that its program did not pass.
};

/// Writes the sequence as a pair file's [[launch]] tables, with loops where it repeats itself.
LaunchLines make_launch_lines(const Sides& sides, const BufferTwins& twins,
                              const Sequence& sequence, Remarks& remarks);

}  // namespace twinkern::pairing
