#pragma once

#include "emulator/run/warp.hpp"

// These functions run the ops at which the lanes of one warp wait for each other.
namespace twinkern::emulator {

/// Runs the path's op at once if it needs no lane of another path. Returns false if it must wait.
bool run_collective_alone(Warp& warp, const Path& path);
/// Runs the ops of waiting paths for which all the lanes that they need have come or exited.
void resume_collectives(Warp& warp);

}  // namespace twinkern::emulator
