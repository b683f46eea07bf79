#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

// What one iteration executed, summed over all threads.
namespace twinkern {

struct Work {
  std::uint64_t instructions = 0;  ///< reached, whether or not their guard held
  std::map<std::string, std::uint64_t> classes;
  // These two count an instruction only where its guard held.
  std::map<std::string, std::uint64_t> operations;  ///< by floating-point class; an fma is two
  std::map<std::string, std::uint64_t> bytes;       ///< by class of access
};

struct HotBlock {
  std::string function;
  std::uint64_t first_line = 0;  ///< in the case's PTX file
  std::uint64_t last_line = 0;
  std::uint64_t length = 0;   ///< in instructions
  std::uint64_t entries = 0;  ///< how often a thread ran it
};

struct Execution {
  Work total;
  std::map<std::string, Work> functions;
  std::vector<HotBlock> hottest;
};

template <class Io>
void fields(Io& io, Work& v) {
  io("instructions", v.instructions);
  io("classes", v.classes);
  io("operations", v.operations);
  io("bytes", v.bytes);
}

template <class Io>
void fields(Io& io, HotBlock& v) {
  io("function", v.function);
  io("first_line", v.first_line);
  io("last_line", v.last_line);
  io("length", v.length);
  io("entries", v.entries);
}

template <class Io>
void fields(Io& io, Execution& v) {
  io("total", v.total);
  io("functions", v.functions);
  io("hottest", v.hottest);
}

}  // namespace twinkern
