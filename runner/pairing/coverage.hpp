#pragma once

#include <span>

#include "runner/pairing/buffer_twins.hpp"

namespace twinkern::pairing {

/// Says which of the programs' work the replayed steps do not cover, and asks where that may hide a
/// mistake.
void note_coverage(const Sides& sides, const KernelTwins& kernels, const BufferTwins& buffers,
                   std::span<const Step> replayed, Remarks& remarks);

}  // namespace twinkern::pairing
