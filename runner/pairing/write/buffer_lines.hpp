#pragma once

#include "runner/pairing/write/launch_lines.hpp"

namespace twinkern::pairing {

/// Writes the contents of the sequence's buffers to files, and gives their lines in a pair file.
Strings write_buffers(const Sides& sides, const BufferTwins& twins, const Sequence& sequence,
                      const LaunchLines& launch_lines, const DataFolder& to, Remarks& remarks);

}  // namespace twinkern::pairing
