#pragma once

#include "ptx_tools/ir/classes.hpp"
#include "ptx_tools/parse/module.hpp"

namespace twinkern::ptx {

/// The kernel of this name moves all counters into its one argument, a buffer of 64-bit numbers,
/// and resets them to 0. Launch it with one block of one thread for each counter.
inline constexpr const char* counter_reader = "tk_take_counters";

struct CountedInstruction {
  Class group;
  std::uint32_t bytes = 0;
  std::uint32_t operations = 0;  ///< Only floating-point operations are counted.
  /// The counter with this index tells how often the instruction took effect.
  std::uint32_t counter = 0;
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

/// Instruments a module so that each thread adds 1 to a counter at the start of each basic block,
/// and to another where a guarded access or operation takes effect. The counters are a variable of
/// the module, so kernels keep their parameters, and the functions that they call can count too.
Instrumented add_counters(const Module& module);

}  // namespace twinkern::ptx
