#pragma once

#include "emulator/run/warp.hpp"

namespace twinkern::emulator {

enum class Turn : std::uint8_t {
  idle,     ///< No lane could run.
  stopped,  ///< Lanes ran until each had exited or had to wait.
  looping,  ///< The warp has run for long, and yields to the others.
  polling   ///< The warp yields in a loop that waits for another thread.
};

/// A warp yields after about this many ops.
constexpr std::int32_t ops_of_turn = 1 << 20;

/// Runs a warp until it stops or yields. Its earliest ready path always runs first, so lanes that a
/// branch has parted meet again as soon as they can. Where lanes are independent, a path that keeps
/// looping lets the warp's other paths run too.
Turn run_warp(Warp& warp);

}  // namespace twinkern::emulator
