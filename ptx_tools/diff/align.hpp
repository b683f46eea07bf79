#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace twinkern::ptx {

/// Keys are hashes of one line, from the most specific to the least. No key depends on a name.
struct Keys {
  /// `deep` covers the line's shape and all that its operands are computed from.
  std::uint64_t deep = 0;
  /// `near` covers the line's shape and the shapes of the lines that write its operands.
  std::uint64_t near = 0;
  std::uint64_t shape = 0;  ///< `shape` covers everything but the names of symbols.
  std::uint64_t opcode = 0;
  std::uint64_t root = 0;  ///< `root` covers the opcode without its modifiers.
};

struct Match {
  std::uint32_t a = 0;
  std::uint32_t b = 0;
};

std::uint64_t mix(std::uint64_t hash, std::uint64_t value);

/// Pairs lines that share at least their root, in order. Equal sequences are paired one for one.
/// The best pairing is found up to 512 lines a side; past that it is found between runs that occur
/// once on each side, so that the time is near linear for any input.
std::vector<Match> align(std::span<const Keys> a, std::span<const Keys> b);

}  // namespace twinkern::ptx
