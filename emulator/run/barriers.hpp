#pragma once

#include "emulator/run/warp.hpp"

// A barrier counts warps. Where lanes are independent, a warp arrives with its last living lane.
namespace twinkern::emulator {

/// Adds the path, which stands at a barrier op, to its warp's paths.
void arrive_at_barrier(Warp& warp, Path path);
/// Threads that have exited are not waited for, so their exit may complete a barrier.
void recount_barriers(Warp& warp);

}  // namespace twinkern::emulator
