#pragma once

// Shared by the emulator and the kernels that it compiles, so it includes nothing.
namespace twinkern::emulator {

constexpr unsigned warp_lanes = 32;
constexpr unsigned max_dynamic_shared_bytes = 96 * 1024;

struct Index {
  unsigned x, y, z;
};

/// A Meeting holds the values of the threads that waited together at a barrier or in a warp.
struct Meeting {
  /// At a barrier `members` counts the threads; in a warp it is a mask of their lanes.
  unsigned members;
  /// `votes` counts or masks, as `members` does, the threads whose value was not 0.
  unsigned votes;
  unsigned long long values[warp_lanes];  // NOLINT(modernize-avoid-c-arrays)
};

enum class Scope : unsigned char {
  block,  ///< all threads of the block that have not ended
  warp,   ///< the lanes of a mask that have not ended
  active  ///< whichever lanes get here
};

struct Thread {
  Index thread, block, block_dim, grid_dim;
  unsigned lane;
  /// Suspends the thread until the others have come.
  void (*meet)(Thread& thread, Scope scope, unsigned mask, unsigned long long value, Meeting& out);
};

struct VariableEntry {
  void* address;
  unsigned long bytes;
};

struct KernelEntry {
  void (*run)(Thread& thread, void** arguments);
  const unsigned* parameter_bytes;  ///< ends with 0
};

}  // namespace twinkern::emulator
