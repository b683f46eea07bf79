#pragma once

#include <cstdint>

namespace twinkern {

/// The function is the finaliser of SplitMix64 (Steele, Lea and Flood, 2014).
constexpr std::uint64_t mix_bits(std::uint64_t x) {
  x = (x ^ (x >> 30U)) * 0xbf58476d1ce4e5b9ULL;
  x = (x ^ (x >> 27U)) * 0x94d049bb133111ebULL;
  return x ^ (x >> 31U);
}

/// Gives element `index` of the stream `seed`. Any part of a huge input can be made again from its
/// indices, so the input is never stored on the host.
constexpr std::uint64_t random_bits(std::uint64_t seed, std::uint64_t index) {
  return mix_bits(mix_bits(seed) + (index + 1) * 0x9e3779b97f4a7c15ULL);
}

/// The values are uniform in [-1, 1).
constexpr double random_real(std::uint64_t seed, std::uint64_t index) {
  return static_cast<double>(static_cast<std::int64_t>(random_bits(seed, index))) * 0x1p-63;
}

}  // namespace twinkern
