#pragma once

#include <cstdint>

// The emulator has an H100's limits where a card has any. docs/reference/emulator.md states them.
namespace twinkern::emulator {

constexpr int newest_architecture = 90;
constexpr std::uint64_t max_block_threads = 1024;
constexpr std::uint64_t max_shared_bytes = std::uint64_t{227} << 10U;
constexpr std::uint64_t max_constant_bytes = std::uint64_t{64} << 10U;
constexpr std::uint64_t max_parameter_bytes = 32764;
constexpr std::uint64_t max_local_bytes = std::uint64_t{512} << 10U;
/// A call's local variables start at a multiple of this, so none can be aligned further.
constexpr std::uint64_t frame_alignment = 128;
/// This limit is on all of a module's global variables together.
constexpr std::uint64_t max_variable_bytes = std::uint64_t{4} << 30U;
constexpr std::uint64_t max_call_depth = 1024;
/// This limit is on the registers of all the calls that one warp is in.
constexpr std::uint64_t max_register_bytes = std::uint64_t{64} << 20U;
/// A launch prints this much at most, as with CUDA's default buffer.
constexpr std::uint64_t max_printed_bytes = std::uint64_t{1} << 20U;

// Blocks can wait for each other only if an H100 would hold them all at once.
constexpr std::uint64_t multiprocessors = 132;
constexpr std::uint64_t multiprocessor_threads = 2048;
constexpr std::uint64_t multiprocessor_blocks = 32;

}  // namespace twinkern::emulator
