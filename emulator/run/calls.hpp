#pragma once

#include "emulator/run/warp.hpp"

namespace twinkern::emulator {

/// Puts all of a warp's living lanes at the start of the kernel.
void enter_kernel(Warp& warp);
/// Each of these takes a path that stands at such an op, and adds what follows to the warp's paths.
void call_function(Warp& warp, const Path& path);
void return_from_function(Warp& warp, const Path& path);

}  // namespace twinkern::emulator
