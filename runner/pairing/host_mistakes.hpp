#pragma once

#include <span>

#include "runner/pairing/buffer_twins.hpp"

// Both sides get the first program's inputs, and all that they write is compared. These functions
// ask where that would hide a mistake of the second program's host.
namespace twinkern::pairing {

/// The programs must have left different outputs, and all the buffers must have twins.
void ask_about_inputs(const Sides& sides, const BufferTwins& twins, Remarks& remarks);

/// Asks where the second host takes less of the results than the first.
void ask_about_reads(const Sides& sides, const BufferTwins& twins, std::span<const Step> replayed,
                     Remarks& remarks);

}  // namespace twinkern::pairing
