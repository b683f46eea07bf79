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
  std::uint64_t bytes = 0;  ///< that one thread moves, running each instruction once

  bool operator==(const Tally&) const = default;
};

struct Count {
  std::uint64_t instructions = 0;
  Histogram opcodes{};  ///< with their modifiers: "ld.global.f64"
  std::map<Class, Tally> classes{};
};

struct FunctionCount {
  std::string name;
  bool is_entry = false;
  Count count{};
  std::uint64_t required_threads = 0;  ///< by .reqntid, or 0
  std::uint64_t most_threads = 0;      ///< by .maxntid, or 0
};

Count count_routine(const Routine& routine);

/// The chosen functions and those that they call. Functions without a body are left out.
std::vector<FunctionCount> count_functions(const Module& module, const Selection& selection = {});

Histogram unknown_directives(const Module& module);

}  // namespace twinkern::ptx
