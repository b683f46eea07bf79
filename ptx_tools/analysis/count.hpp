#pragma once

#include <map>

#include "ptx_tools/ir/routine.hpp"
#include "ptx_tools/parse/names.hpp"

// An instruction is an executable statement of a function body, predicated or not, `ret` included.
// Labels, directives, declarations and braces are not.
namespace twinkern::ptx {

using Histogram = std::map<std::string, std::uint64_t>;

struct Tally {
  std::uint64_t instructions = 0;
  std::uint64_t bytes = 0;  ///< `bytes` is what one thread moves if it runs each instruction once.

  bool operator==(const Tally&) const = default;
};

struct Count {
  std::uint64_t instructions = 0;
  Histogram opcodes{};  ///< Opcodes include their modifiers, as in "ld.global.f64".
  std::map<Class, Tally> classes{};
};

struct FunctionCount {
  std::string name;
  bool is_entry = false;
  Count count{};
  /// These two limits come from .reqntid and .maxntid. Each is 0 without its directive.
  std::uint64_t required_threads = 0;
  std::uint64_t most_threads = 0;
};

Count count_routine(const Routine& routine);

/// Counts the chosen functions and the functions that they call, except any without a body.
std::vector<FunctionCount> count_functions(const Module& module, const Selection& selection = {});

Histogram unknown_directives(const Module& module);

}  // namespace twinkern::ptx
