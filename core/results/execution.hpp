#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

// The counts in this file are of what one iteration executed, summed over all threads.
namespace twinkern {

struct Work {
  /// An instruction is counted here when it is reached, whether or not its guard held.
  std::uint64_t instructions = 0;
  std::map<std::string, std::uint64_t> classes;
  /// `operations` and `bytes` count an instruction only where its guard held. Operations are
  /// counted by floating-point class, and an fma counts as two.
  std::map<std::string, std::uint64_t> operations;
  std::map<std::string, std::uint64_t> bytes;  ///< Bytes are counted by class of access.
};

struct HotBlock {
  std::string function;
  std::uint64_t first_line = 0;  ///< The lines are those of the case's PTX file.
  std::uint64_t last_line = 0;
  std::uint64_t length = 0;   ///< The length counts instructions.
  std::uint64_t entries = 0;  ///< Each run of the block by a thread is one entry.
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
