#pragma once

#include "ptx_tools/ir/classes.hpp"
#include "ptx_tools/parse/module.hpp"

namespace twinkern::ptx {

/// Launched with a block of one thread for each counter, it moves them all into its one argument,
/// a buffer of 64-bit numbers, and leaves them at 0.
inline constexpr const char* counter_reader = "tk_take_counters";

struct CountedInstruction {
  Class group;
  std::uint32_t bytes = 0;
  std::uint32_t operations = 0;  ///< in floating point
  std::uint32_t counter = 0;     ///< of how often it took effect
};

struct CountedBlock {
  std::string function;
  std::uint32_t first_line = 0;
  std::uint32_t last_line = 0;
  std::uint32_t counter = 0;
  std::vector<CountedInstruction> instructions{};
};

struct Instrumented {
  std::string text;
  std::uint32_t counters = 0;
  std::vector<CountedBlock> blocks{};
};

/// Each thread adds 1 to a counter at the start of each basic block, and to another where a
/// guarded access or operation takes effect. The counters are a variable of the module, so kernels
/// keep their parameters, and the functions that they call can count too.
Instrumented add_counters(const Module& module);

}  // namespace twinkern::ptx
